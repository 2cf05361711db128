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
  int samples;                                           ///< for a site that is traced
  SkyScale scale = SkyScale::open_flat_top;
};

/// A Fibonacci lattice, whose weights sum to 1 on an open flat top. Those of other `shift`s fall in its gaps.
std::vector<SkySample> sample_sky(const Sky& sky, int count, int shift = 0);

/// For each site, the sum of the samples that it sees.
std::vector<float> gather_sky(Baking& baking, const Sky& sky);

}  // namespace patina
