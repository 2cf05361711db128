#include "stains.h"

#include "patina/optics/colour.h"

namespace patina {

std::map<std::string, std::vector<std::size_t>> stain_layers(const ThicknessMap& map) {
  std::map<std::string, std::vector<std::size_t>> stains;
  for (std::size_t i = 0; i < map.layers.size(); ++i) {
    const Layer& layer = map.layers[i];
    const std::string material = layer.material.substr(0, layer.material.find('#'));
    // A recipe may lend a stain's colour to something else, such as a stone's own beds.
    const bool is_brought =
        layer.name.find("stain") != std::string::npos || layer.name.find("runs") != std::string::npos;
    if (material.ends_with("stain") && is_brought) stains[material].push_back(i);
  }
  return stains;
}

std::vector<float> stain_strengths(const Evaluator& evaluator, const SurfaceMap& surface, const ThicknessMap& map,
                                   std::span<const std::size_t> layers, std::span<const Site> sites) {
  std::vector<float> strengths(sites.size());
  const auto is_absent = [&](std::size_t layer) {
    return std::ranges::all_of(map.layers[layer].thickness_um, [](float thickness_um) { return thickness_um == 0; });
  };
  if (std::ranges::all_of(layers, is_absent)) return strengths;
  const auto colours_of = [&](const ThicknessMap& shown) {
    const SurfaceShader shader(evaluator, shown);
    std::vector<Lab> colours(sites.size());
    shader.shade_sites(sites, [&](std::size_t i, const Shade& shade) {
      colours[i] = lab_from_rgb(albedo(shade.appearance, shader.palettes()[surface.parts[sites[i]]]));
    });
    return colours;
  };
  ThicknessMap clean = map;
  for (const std::size_t layer : layers) std::ranges::fill(clean.layers[layer].thickness_um, 0.0F);
  std::ranges::transform(colours_of(map), colours_of(clean), strengths.begin(), delta_e76);
  return strengths;
}

}  // namespace patina
