// Wong, Ng and Heng 1997, "A Geometry Dependent Texture Generation Framework for Simulating Surface Imperfections".
#include "visibility.h"

namespace patina {

std::vector<float> bake_exposure(Baking& baking) {
  const auto all_round = [&](float u, float v) {
    const float up = 1 - 2 * u;
    return SkySample{baking.towards(360.0 * v) * std::sqrt(1 - up * up) + V3f(0, up, 0)};
  };
  // A site faces half of the sphere.
  std::vector<float> exposure =
      gather_sky(baking, {"exposure", all_round, 2 * baking.options.rays, SkyScale::unshaded_site});
  // An occlusion texture holds the mesh's own shade too, which must not count twice.
  const std::vector<float>& openness = baking.relief().openness;
  for (std::size_t site = 0; site < openness.size(); ++site) exposure[site] = std::min(exposure[site], openness[site]);
  return exposure;
}

}  // namespace patina
