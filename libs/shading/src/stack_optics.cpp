#include "patina/shading/stack_optics.h"

#include <utility>

#include "layer_optics.h"
#include "palette.h"
#include "patina/optics/colour.h"
#include "reflection_parts.h"

namespace patina {
namespace {

using RgbLanes = std::array<Lanes, 3>;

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

void lay_own_look(PartialStack& stack, const StackPoints& points, const RgbLanes& tint) {
  vectorised([&] {
    constexpr float rubbed_roughness = 0.2F;
    RgbLanes colour;
    Lanes metalness;
    Lanes specular;
    Lanes roughness;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const MetallicRoughness& own = points.own[lane];
      set_lane(colour, lane, own.base_colour);
      metalness[lane] = own.metalness;
      specular[lane] = own.specular;
      roughness[lane] = own.roughness;
    }
    ReflectionParts<Lanes> parts = parts_of(colour, metalness, specular);
    for (int c = 0; c < 3; ++c) parts.diffuse[c] = min(parts.diffuse[c] * tint[c], 1);
    stack.grazing = parts.grazing;
    stack.sheen = parts.sheen;
    stack.mirror_roughness = stack.sheen_roughness = blend(roughness, min(roughness, rubbed_roughness), points.polish);
    spectra_from_rgb(parts.diffuse, stack.reflectance.diffuse);
    stack.reflectance.may_mirror = metalness.any_positive();
    if (!stack.reflectance.may_mirror) return;
    spectra_from_rgb(parts.facing, stack.reflectance.facing);
    spectra_from_rgb(parts.oblique, stack.reflectance.oblique);
  });
}

RgbLanes colour_of(const Reflectance& reflectance) {
  return vectorised([&] {
    if (!reflectance.may_mirror) return rgb_from_spectra(reflectance.diffuse);
    Spectra whole = reflectance.diffuse;
    for (std::size_t band = 0; band < band_count; ++band) whole[band] = whole[band] + reflectance.facing[band];
    return rgb_from_spectra(whole);
  });
}

/// By least squares. Where the layer is buried, or has the colour of its ground, the mask stays as it was.
void fit_mask(const RgbLanes& before, const RgbLanes& after, const V3f& opaque, LayerPoints& layer) {
  vectorised([&] {
    constexpr float doubt = 2e-5F;
    Lanes along = layer.mask * doubt;
    Lanes length2 = doubt;
    for (int c = 0; c < 3; ++c) {
      const Lanes way = opaque[c] - before[c];
      along = along + way * (after[c] - before[c]);
      length2 = length2 + way * way;
    }
    layer.mask = where_positive(layer.thick_um, min(max(along / length2, 0), 1), layer.mask);
  });
}

void fill_shades(const PartialStack& stack, const Lanes& shadow, const Palette& palette,
                 std::array<Shade, lane_count>& shades) {
  vectorised([&] {
    const Reflectance& reflectance = stack.reflectance;
    ReflectionParts<Lanes> parts{rgb_from_spectra(reflectance.diffuse), {}, {}, stack.grazing, stack.sheen};
    if (reflectance.may_mirror) {
      parts.facing = rgb_from_spectra(reflectance.facing);
      parts.oblique = rgb_from_spectra(reflectance.oblique);
    }
    for (RgbLanes* rgb : {&parts.diffuse, &parts.facing, &parts.oblique}) {
      for (int c = 0; c < 3; ++c) (*rgb)[c] = (*rgb)[c] * (stack.tint[c] * shadow);
    }
    // The mirror and the sheen share one lobe. The sheen counts for its mean over all angles, which is 9%.
    const Lanes mirror = max(luminance_of(parts.facing), 0);
    const Lanes roughness = min(
        max(blend(stack.sheen_roughness, stack.mirror_roughness, mirror / (mirror + 0.09F * stack.sheen + 1e-3F)), 0),
        1);
    flatten(parts);
    const Lanes brightest = max(parts.diffuse[0], max(parts.diffuse[1], parts.diffuse[2]));
    std::array<Lanes, palette_size> lobes = stack.lobes;
    for (std::size_t slot = 0; slot < palette.lobe_count; ++slot)
      lobes[slot] = lobes[slot] / max(brightest * palette.lobes[slot].model->peak_albedo(palette.lobes[slot].knob), 1);

    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      shades[lane] = {{lane_of(parts.diffuse, lane),
                       lane_of(parts.facing, lane),
                       lane_of(parts.oblique, lane),
                       parts.grazing[lane],
                       roughness[lane],
                       stack.translucent[lane],
                       {lobes[0][lane], lobes[1][lane], lobes[2][lane], lobes[3][lane]}},
                      {stack.film_nm[lane], stack.film_share[lane], stack.sheen[lane]}};
    }
  });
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
  return vectorised([&] {
    PartialStack stack;
    if (points.shows_base.any_positive()) {
      if (base_) {
        base_->lay_bare(stack, points.base, points.polish);
      } else {
        lay_own_look(stack, points, points.base.tint);
      }
      // A point must look the same when no other shows the base.
      static const PartialStack black;
      if (const Lanes is_hidden = 1 - points.shows_base; is_hidden.any_positive())
        blend_stacks(stack, black, is_hidden);
    }
    RgbLanes colour = fits_masks ? colour_of(stack.reflectance) : RgbLanes{};
    for (std::size_t i = 0; i < layers_.size(); ++i) {
      LayerPoints& layer = points.layers[i];
      if (!layer.thick_um.any_positive()) continue;
      if (i == look_layer_) {
        PartialStack look;
        lay_own_look(look, points, {1.0F, 1.0F, 1.0F});
        layers_[i].lay_as(look, stack, layer);
      } else {
        layers_[i].lay(stack, layer, points.polish);
      }
      if (!fits_masks) continue;
      const RgbLanes before = std::exchange(colour, colour_of(stack.reflectance));
      if (!layers_[i].is_clear() && i != look_layer_) fit_mask(before, colour, layers_[i].colour(), layer);
    }
    std::array<Shade, lane_count> shades;
    fill_shades(stack, points.shadow, palette_, shades);
    return shades;
  });
}

}  // namespace patina
