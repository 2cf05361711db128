#include "palette.h"

namespace patina {

Palette make_palette(const Material* base, const std::vector<const Material*>& layers) {
  Palette palette;
  palette.is_metal = base != nullptr && base->is_metal();
  if (base != nullptr) {
    palette.lobes[0] = base->diffuse;
    palette.base_roughness = base->roughness;
    palette.least_roughness = base->polished_roughness;
    if (!base->is_metal()) palette.translucency = base->translucency;
  }
  for (const Material* layer : layers) {
    palette.is_metal = palette.is_metal || layer->is_metal();
    if (layer->gloss > 0 || layer->is_metal())
      palette.least_roughness = std::min(palette.least_roughness, layer->roughness);
  }
  // Each model gets a place, from the top layer down, before any gets a second for another setting of its knob.
  for (const bool by_model : {true, false}) {
    for (auto layer = layers.rbegin(); layer != layers.rend() && palette.lobe_count < palette_size; ++layer) {
      const DiffuseLobe& lobe = (*layer)->diffuse;
      const DiffuseLobe& nearest = palette.lobes[palette_slot(palette, lobe)];
      if (by_model ? nearest.model != lobe.model : nearest != lobe) palette.lobes[palette.lobe_count++] = lobe;
    }
  }
  for (std::size_t slot = 0; slot < palette.lobe_count; ++slot)
    palette.mean_albedos[slot] = palette.lobes[slot].mean_albedo();
  return palette;
}

std::size_t palette_slot(const Palette& palette, const DiffuseLobe& lobe) {
  const auto distance = [&](const DiffuseLobe& other) {
    return other.model == lobe.model ? std::abs(other.knob - lobe.knob) : 1e9F;
  };
  const DiffuseLobe* first = palette.lobes.data();
  return std::min_element(first, first + palette.lobe_count,
                          [&](const auto& a, const auto& b) { return distance(a) < distance(b); }) -
         first;
}

}  // namespace patina
