#pragma once

#include "baking.h"

namespace patina {

/// A unit direction to look in. If nothing blocks it, it adds its weight times its cosine to a site's normal.
struct SkySample {
  V3f direction;
  float weight = 1;
};

/// What gets a value of 1.
enum class SkyScale { open_flat_top, unshaded_site };

struct Sky {
  std::string_view task;                                 ///< names the progress
  std::function<SkySample(float u, float v)> sample_at;  ///< for evenly spread points of the unit square
  int samples;
  SkyScale scale = SkyScale::open_flat_top;
};

/// A Fibonacci lattice, whose weights sum to 1 on an open flat top.
std::vector<SkySample> sample_sky(const Sky& sky, int count);

/// A direction that lies under the footing's own face is mirrored to above it.
inline Ray ray_to_sky(const Baking::Footing& footing, const V3f& direction) {
  return {footing.origin, direction - footing.face_normal * (2 * std::min(direction.dot(footing.face_normal), 0.0F))};
}

/// For each site, the sum of the samples that it sees.
std::vector<float> gather_sky(Baking& baking, const Sky& sky);

}  // namespace patina
