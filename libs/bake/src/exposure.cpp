// Wong, Ng and Heng 1997, "A Geometry Dependent Texture Generation Framework for Simulating Surface Imperfections".
#include "patina/core/parallel.h"
#include "visibility.h"

namespace patina {

std::vector<float> bake_exposure(Baking& baking) {
  const auto cosine_weighted = [](float u, float v) {
    const float sine = std::sqrt(u);
    return SkySample{{sine * std::cos(2 * pi * v), std::sqrt(1 - u), sine * std::sin(2 * pi * v)}};
  };
  std::vector<float> open = gather_sky(baking, "exposure", baking.options.rays, SkyFrame::surface, cosine_weighted);
  // The weights' sum can round to just over 1.
  parallel_for(open.size(), [&](std::size_t site) { open[site] = saturate(open[site]); });
  return open;
}

}  // namespace patina
