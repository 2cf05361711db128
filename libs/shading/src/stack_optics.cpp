#include "patina/shading/stack_optics.h"

#include <utility>

#include "layer_optics.h"
#include "palette.h"
#include "patina/optics/colour.h"
#include "reflection_parts.h"

namespace patina {
namespace {

using RgbLanes = std::array<Lanes, 3>;

V3f lane_colour(const RgbLanes& rgb, std::size_t lane) {
  return {rgb[0][lane], rgb[1][lane], rgb[2][lane]};
}

/// n and k alone make a metal, but a layer that absorbs as little as an oxide lets light through, and is a film.
Material as_layer(Material material) {
  if (material.pigment || !material.index || green_value(material.index->k) >= 1) return material;
  Pigment clear;
  for (std::size_t band = 0; band < band_count; ++band) {
    clear.absorption[band] = 4e3F * pi * material.index->k[band] / band_wavelength_nm(band);
  }
  material.pigment = clear;
  if (material.gloss == 0) material.gloss = 1;
  return material;
}

PartialStack own_look(const StackPoints& points, const RgbLanes& tint) {
  constexpr float rubbed_roughness = 0.2F;
  PartialStack stack;
  RgbLanes diffuse;
  RgbLanes facing;
  RgbLanes oblique;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    const MetallicRoughness& own = points.own[lane];
    const ReflectionParts parts = parts_of(own);
    for (int c = 0; c < 3; ++c) {
      diffuse[c][lane] = std::min(parts.diffuse[c] * tint[c][lane], 1.0F);
      facing[c][lane] = parts.facing[c];
      oblique[c][lane] = parts.oblique[c];
    }
    stack.grazing[lane] = parts.grazing;
    stack.sheen[lane] = parts.sheen;
    stack.sheen_roughness[lane] = mix(own.roughness, std::min(own.roughness, rubbed_roughness), points.polish[lane]);
  }
  stack.mirror_roughness = stack.sheen_roughness;
  stack.reflectance = {spectra_from_rgb(diffuse), spectra_from_rgb(facing), spectra_from_rgb(oblique)};
  return stack;
}

RgbLanes colour_of(const PartialStack& stack) {
  RgbLanes rgb = rgb_from_spectra(stack.reflectance.diffuse);
  const RgbLanes facing = rgb_from_spectra(stack.reflectance.facing);
  for (int c = 0; c < 3; ++c) rgb[c] = rgb[c] + facing[c];
  return rgb;
}

/// By least squares. Where the layer is buried, or has the colour of its ground, the mask stays as it was.
void fit_mask(const RgbLanes& before, const RgbLanes& after, const V3f& opaque, LayerPoints& layer) {
  constexpr float doubt = 2e-5F;
  Lanes along = layer.mask * doubt;
  Lanes length2 = doubt;
  for (int c = 0; c < 3; ++c) {
    const Lanes way = opaque[c] - before[c];
    along = along + way * (after[c] - before[c]);
    length2 = length2 + way * way;
  }
  const Lanes fitted = min(max(along / length2, 0), 1);
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    if (layer.thick_um[lane] > 0) layer.mask[lane] = fitted[lane];
  }
}

std::array<Shade, lane_count> shades_of(const PartialStack& stack, const Palette& palette) {
  const auto tinted = [&](const Spectra& spectra) {
    RgbLanes rgb = rgb_from_spectra(spectra);
    for (int c = 0; c < 3; ++c) rgb[c] = rgb[c] * stack.tint[c];
    return rgb;
  };
  const RgbLanes diffuse = tinted(stack.reflectance.diffuse);
  const RgbLanes facing = tinted(stack.reflectance.facing);
  const RgbLanes oblique = tinted(stack.reflectance.oblique);
  std::array<float, palette_size> peaks{};
  for (std::size_t slot = 0; slot < palette_size; ++slot)
    peaks[slot] = palette.lobes[slot].model->peak_albedo(palette.lobes[slot].knob);

  std::array<Shade, lane_count> shades;
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    Appearance& appearance = shades[lane].appearance;
    const float sheen = stack.sheen[lane];
    flatten(
        {lane_colour(diffuse, lane), lane_colour(facing, lane), lane_colour(oblique, lane), stack.grazing[lane], sheen},
        appearance);
    // The mirror and the sheen share one lobe. The sheen counts for its mean over all angles, which is 9%.
    const float mirror = std::max(luminance(lane_colour(facing, lane)), 0.0F);
    appearance.roughness = saturate(
        mix(stack.sheen_roughness[lane], stack.mirror_roughness[lane], mirror / (mirror + 0.09F * sheen + 1e-3F)));
    appearance.translucent = stack.translucent[lane];
    const float brightest = std::max(appearance.diffuse.x, std::max(appearance.diffuse.y, appearance.diffuse.z));
    for (std::size_t slot = 0; slot < palette_size; ++slot) {
      const float excess = brightest * peaks[slot];
      appearance.lobes[slot] = excess > 1 ? stack.lobes[slot][lane] / excess : stack.lobes[slot][lane];
    }
    shades[lane].finish = {stack.film_nm[lane], stack.film_share[lane], sheen};
  }
  return shades;
}

}  // namespace

StackOptics::StackOptics(const Material* base, bool keeps_look, const std::vector<const Material*>& layers,
                         std::optional<std::size_t> look_layer)
    : look_layer_(look_layer) {
  const bool shows_base = base != nullptr && (!keeps_look || look_layer);
  std::vector<Material> laid;
  laid.reserve(layers.size());
  for (const Material* layer : layers) laid.push_back(as_layer(*layer));
  palette_ = make_palette(shows_base ? base : nullptr, laid);
  if (shows_base) base_ = std::make_unique<LayerOptics>(*base, palette_, nullptr);
  const RefractiveIndex* metal = base != nullptr && base->is_metal() && base->index ? &*base->index : nullptr;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const LayerOptics& optics = layers_.emplace_back(std::move(laid[i]), palette_, metal);
    const std::optional<RefractiveIndex>& index = layers[i]->index;
    if (!index) continue;
    if (optics.is_metal() && metal == nullptr) metal = &*index;
    if (optics.forms_film() && palette_.film_index == 0) palette_.film_index = green_value(index->n);
  }
}

StackOptics::~StackOptics() = default;
StackOptics::StackOptics(StackOptics&&) noexcept = default;

const LayerOptics& StackOptics::layer(std::size_t index) const {
  return layers_[index];
}

std::array<Shade, lane_count> StackOptics::shade(StackPoints& points, bool fits_masks) const {
  PartialStack stack = base_ ? base_->bare(points.base, points.polish) : own_look(points, points.base.tint);
  RgbLanes colour = fits_masks ? colour_of(stack) : RgbLanes{};
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    LayerPoints& layer = points.layers[i];
    if (!layer.thick_um.any_positive()) continue;
    if (i == look_layer_) {
      layers_[i].lay_as(own_look(points, {1.0F, 1.0F, 1.0F}), stack, layer);
    } else {
      layers_[i].lay(stack, layer, points.polish);
    }
    if (!fits_masks) continue;
    const RgbLanes before = std::exchange(colour, colour_of(stack));
    if (!layers_[i].is_clear() && i != look_layer_) fit_mask(before, colour, layers_[i].colour(), layer);
  }
  for (Lanes& tint : stack.tint) tint = tint * points.shadow;
  return shades_of(stack, palette_);
}

}  // namespace patina
