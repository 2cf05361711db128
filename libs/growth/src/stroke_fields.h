#pragma once

#include "patina/maps/surface_map.h"
#include "strokes_file.h"

namespace patina {

/// The strokes of one kind and one age, and what they do to each site.
struct StrokeSet {
  StrokeKind kind;
  double years;
  std::vector<Stroke> strokes{};

  std::vector<float> core{};                  ///< from 0 to 1 in the middle of a wound; or how much of a leak passes
  std::vector<float> fringe{};                ///< 1 at a wound's edge, falling away over the reach of its rust
  std::vector<std::pair<Site, V3f>> tilts{};  ///< what dents add to the normal
};

/// Lays the strokes on the nearest surface, and fills in the sets' fields. One that misses the model gets a warning.
void draw_strokes(std::span<StrokeSet> sets, const SurfaceMap& surface, std::uint32_t seed, Journal& journal);

}  // namespace patina
