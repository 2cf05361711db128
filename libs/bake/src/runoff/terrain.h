#pragma once

#include "runoff/catchment.h"

namespace patina {

/// Water can't run on a surface that faces down by more than this.
inline constexpr float water_grip = 0.8F;

/// The unit vector nearest to `v` that lies in a surface.
inline V3f heading_in(const V3f& v, const V3f& normal) {
  return (v - normal * v.dot(normal)).normalized();
}

/// The level unit vector that lies in a sloping surface.
inline V3f across_of(const V3f& normal) {
  return V3f(normal.z, 0, -normal.x).normalized();
}

/// What water meets on its way, and where that sends it.
struct Terrain {
  Terrain(Baking& baking, const Catchment& whole);

  /// Down the slope, and a share `drift` of that across it.
  static V3f downhill(const Foothold& hold, float drift = 0);
  /// The way on after a step. In a crease, each side would send water back to the other, so it runs along that.
  static V3f onward(const Foothold& from, const V3f& heading, const Crawler::Step& step, float drift = 0);
  /// Whether a step has come to a free edge or an overhang.
  static bool ends_at_edge(const Crawler::Step& step);

  const Catchment& catchment;
  const RunoffSizes& sizes;
  float cube_m;
  FlowIndex index;
  Crawler crawler;
  const SourceMaterials& source;
  float floor_y;
};

}  // namespace patina
