#include "palette.h"

#include "film_table.h"
#include "microfacets.h"

namespace patina {
namespace {

/// Three angles miss the dip that a metal's reflectance takes near grazing, which in iron is a fifth.
void tabulate_fresnel(const RefractiveIndex& metal, Palette& palette) {
  const auto exact = [&](float cosine) { return rgb_from_spectrum(metal_reflectance(metal, cosine)); };
  const V3f facing = exact(1);
  const V3f oblique = exact(oblique_cosine);
  for (std::size_t step = 1; step < fresnel_steps; ++step) {
    const float cosine = static_cast<float>(step) / fresnel_steps;
    const V3f weights = angle_weights(cosine);
    const V3f excess = exact(cosine) - (facing * weights.x + oblique * weights.y + V3f(weights.z));
    for (int c = 0; c < 3; ++c) palette.fresnel_excess[step][c] = excess[c] / std::max(facing[c], 0.2F);
  }
}

}  // namespace

Palette make_palette(const Material* base, const std::vector<Material>& layers) {
  Palette palette;
  palette.is_metal = base != nullptr && base->is_metal();
  if (base != nullptr) {
    palette.lobes[0] = base->diffuse;
    palette.base_roughness = base->roughness;
    palette.least_roughness = base->polished_roughness;
    if (!base->is_metal()) palette.translucency = base->translucency;
    if (base->is_metal() && base->index) tabulate_fresnel(*base->index, palette);
  }
  for (const Material& layer : layers) {
    palette.is_metal = palette.is_metal || layer.is_metal() || layer.lustre > 0;
    if (layer.gloss > 0 || layer.is_metal())
      palette.least_roughness = std::min(palette.least_roughness, layer.roughness);
  }
  // Each model gets a place, from the top layer down, before any gets a second for another setting of its knob.
  for (const bool by_model : {true, false}) {
    for (auto layer = layers.rbegin(); layer != layers.rend() && palette.lobe_count < palette_size; ++layer) {
      const DiffuseLobe& lobe = layer->diffuse;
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
