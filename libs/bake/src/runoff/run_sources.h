#pragma once

#include "runoff/routing.h"

namespace patina {

/// A run, before it is traced.
struct RunSource {
  std::uint32_t node;
  std::uint32_t key;
  bool is_at_lip;  ///< its water has just come over an edge or from another part, and not through the air
  float half_width_m;
  float length_m;
  float strength;
};

/// Where water that comes onto a steep face breaks into runs. `order` is the water's, and `water_m2` passes each node
/// in a shower.
std::vector<RunSource> find_run_sources(const Catchment& catchment, std::span<const WayOut> ways,
                                        std::span<const std::uint32_t> order, std::span<const float> water_m2);

}  // namespace patina
