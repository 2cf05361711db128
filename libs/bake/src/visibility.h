#pragma once

#include "baking.h"

namespace patina {

/// A direction to look in, and what it adds to a site if nothing blocks it.
struct SkySample {
  V3f direction;
  float weight = 1;
};

enum class SkyFrame {
  surface,  ///< +Y is the site's normal
  world,    ///< the model's own axes; a sample also counts by its cosine to the site's normal
};

/// For each site, the sum of the samples that it sees, over that of an open flat top. `sample` maps evenly spread
/// points of the unit square to samples, and a site takes `rays` of them. `task` names the progress.
std::vector<float> gather_sky(Baking& baking, std::string_view task, int rays, SkyFrame frame,
                              const std::function<SkySample(float u, float v)>& sample);

}  // namespace patina
