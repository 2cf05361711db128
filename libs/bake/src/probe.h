#pragma once

#include <vector>

#include "patina/volume/distance_field.h"

namespace patina {

class Baking;

/// A ball that is rested on each site in turn, with its centre one radius along the normal.
struct Probe {
  /// `flag` is the one to raise if the field would not fit in memory.
  Probe(Baking& baking, float ball_radius_m, std::string_view flag);

  float radius_m;
  DistanceField field;  ///< fine and deep enough for points a little beyond the centres
  /// For each site, how far the centre is from the surface, in radii: 1 if the ball fits, and 0 if it is through a
  /// wall.
  std::vector<float> room;
  /// Whether the site is behind another surface, as where parts run through one another.
  std::vector<std::uint8_t> buried;

  /// Smooths what was found over some radii, to hide the voxels and the facets of a coarse mesh.
  std::vector<float> blur(const Baking& baking, std::span<const float> values, float radii) const;
};

}  // namespace patina
