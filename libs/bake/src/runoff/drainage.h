#pragma once

#include "runoff/routing.h"

namespace patina {

inline constexpr std::uint16_t no_part = 0xffff;

/// Some of a node's water, by the first other part that it has run over.
struct WaterSource {
  std::uint16_t part = no_part;
  float water_m2 = 0;
};

/// Keeps the three largest.
void add_source(std::array<WaterSource, 3>& sources, const WaterSource& more);

/// The rain's whole way over a model. Water is measured by the level area that catches as much.
struct Drainage {
  Catchment catchment;
  std::vector<DripLanding> drips;
  std::vector<float> water_m2;                      ///< that passes each node
  std::vector<float> storm_m2;                      ///< the same in a storm, when none dries
  std::vector<std::array<WaterSource, 3>> sources;  ///< the largest, for each node

  explicit Drainage(Baking& baking);

  /// The graph, with only the nodes that a storm wets.
  FlowGraph wet_flow() const;
};

/// For each node, the rain and the drips that bounce up to it, as a multiple of the open rain.
std::vector<float> splashes_of(Baking& baking, const Drainage& drainage);

/// Gives the map its flow, and all of runoff_*.Y. Returns runoff.Y.
std::vector<float> bake_runoff(Baking& baking);

}  // namespace patina
