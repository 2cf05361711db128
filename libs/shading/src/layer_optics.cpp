#include "layer_optics.h"

#include "palette.h"
#include "patina/optics/colour.h"
#include "reflection_parts.h"

namespace patina {
namespace {

/// Moves the diffuse light and its tint towards greys that are as light.
void bleach(PartialStack& stack, const Lanes& share) {
  vectorised([&] {
    const Lanes grey = luminance_of(rgb_from_spectra(stack.reflectance.diffuse));
    for (Lanes& band : stack.reflectance.diffuse) band = blend(band, grey, share);
    const Lanes shade = luminance_of(stack.tint);
    for (Lanes& tint : stack.tint) tint = blend(tint, shade, share);
  });
}

}  // namespace

void blend_stacks(PartialStack& stack, const PartialStack& other, const Lanes& share) {
  vectorised([&] {
    blend_reflectance(stack.reflectance, other.reflectance, share);
    for (Lanes PartialStack::*field :
         {&PartialStack::grazing, &PartialStack::mirror_roughness, &PartialStack::sheen, &PartialStack::sheen_roughness,
          &PartialStack::translucent, &PartialStack::film_nm, &PartialStack::film_share}) {
      stack.*field = blend(stack.*field, other.*field, share);
    }
    for (std::size_t i = 0; i < palette_size; ++i) stack.lobes[i] = blend(stack.lobes[i], other.lobes[i], share);
    for (int c = 0; c < 3; ++c) stack.tint[c] = blend(stack.tint[c], other.tint[c], share);
  });
}

LayerOptics::LayerOptics(const Material& material, const Palette& palette, const RefractiveIndex* metal)
    : material_(material),
      slot_(palette_slot(palette, material.diffuse)),
      takeover_per_um_(3 / material.finish_thickness_um),
      fading_per_um_(takeover_per_um_),
      least_per_um_(takeover_per_um_),
      most_per_um_(0.1F * takeover_per_um_) {
  opaque_.may_mirror = !material.pigment;
  if (material.pigment) {
    const Pigment& pigment = *material.pigment;
    const Spectrum opaque = opaque_reflectance(pigment);
    opaque_.diffuse = spread(opaque);
    colour_ = rgb_from_spectrum(opaque);
    Spectrum fading;
    for (std::size_t band = 0; band < band_count; ++band)
      fading[band] =
          2 * std::sqrt(pigment.absorption[band] * (pigment.absorption[band] + 2 * pigment.scattering[band]));
    least_per_um_ = std::min(least_per_um_, std::ranges::min(fading));
    is_clear_ = green_value(fading) < (material.wetting + material.bleaching > 0 ? 0.02F * takeover_per_um_ : 1e-6F);
    if (!is_clear_) {
      constexpr float ground = 0.12F;
      const float own = std::min(green_value(opaque), 0.97F);
      fading_per_um_ = green_value(fading);
      trapping_ = own * (own - ground) / (1 - own * ground);
    }
    if (material.index && metal != nullptr) film_.emplace(*material.index, material.film_limit_um, *metal);
    // Light that is added to a dark ground shows ten times as soon as light that is taken from a pale one.
    most_per_um_ = std::max({most_per_um_, std::ranges::max(pigment.scattering),
                             0.2F * std::ranges::max(pigment.absorption), film_ ? 10.0F : 0});
  } else if (material.index) {
    opaque_.facing = spread(metal_reflectance(*material.index, 1));
    opaque_.oblique = spread(metal_reflectance(*material.index, oblique_cosine));
    // A metal takes over as it becomes opaque, by Beer's law.
    fading_per_um_ = least_per_um_ = most_per_um_ = takeover_per_um_ =
        4 * pi * green_value(material.index->k) / 0.55F + 1e-6F;
    colour_ = rgb_from_spectrum(metal_reflectance(*material.index, 1));
  }
}

LayerOptics::Finish LayerOptics::finish_of(const MicroDetail& detail, const Lanes& polish) const {
  return vectorised([&] {
    return Finish{detail.tint, blend(material_.roughness, material_.polished_roughness, polish) * detail.roughness,
                  material_.is_metal() ? 0 : blend(material_.gloss, Lanes(1), polish) * (1 - material_.lustre)};
  });
}

void LayerOptics::apply_finish(PartialStack& stack, const Lanes& hiding, const Finish& finish) const {
  vectorised([&] {
    for (int c = 0; c < 3; ++c) stack.tint[c] = blend(stack.tint[c], finish.tint[c], hiding);
    if (material_.lustre == 0) return;
    const Lanes share = hiding * material_.lustre;
    burnish(stack.reflectance, share, schlick_rim);
    stack.grazing = stack.grazing + share;
  });
}

void LayerOptics::lay_bare(PartialStack& stack, const MicroDetail& detail, const Lanes& polish) const {
  vectorised([&] {
    const Finish own = finish_of(detail, polish);
    stack.reflectance = opaque_;
    stack.grazing = material_.is_metal() ? 1.0F : 0.0F;
    stack.mirror_roughness = stack.sheen_roughness = own.roughness;
    stack.sheen = own.gloss;
    stack.translucent = material_.is_metal() ? 0 : material_.translucency.share;
    stack.tint = own.tint;
    if (!material_.pigment) return;
    // What lies on a pigment must see its true colour, or a white bloom on mortar would take the opposite of the
    // brick's.
    Spectra factors;
    spectra_from_rgb(own.tint, factors);
    for (std::size_t band = 0; band < band_count; ++band)
      stack.reflectance.diffuse[band] = min(stack.reflectance.diffuse[band] * max(factors[band], 0), 1);
    apply_finish(stack, 1, {{1.0F, 1.0F, 1.0F}, own.roughness, own.gloss});
  });
}

void LayerOptics::lay(PartialStack& stack, const LayerPoints& layer, const Lanes& polish) const {
  const Finish own = finish_of(layer.detail, polish);
  const Lanes rest = where_positive(layer.thick_um, 1 - layer.share, 0);
  if (!rest.any_positive()) return lay_evenly(stack, layer.thick_um, own);
  // A coat that is partly gone is no thinner coat, so the two cases are lit apart.
  PartialStack thin = stack;
  lay_evenly(thin, layer.thin_um, own);
  lay_evenly(stack, layer.thick_um, own);
  blend_stacks(stack, thin, rest);
}

void LayerOptics::lay_as(PartialStack& look, PartialStack& stack, const LayerPoints& layer) const {
  vectorised([&] {
    look.tint = layer.detail.tint;
    look.lobes = {};
    look.lobes[slot_] = 1;
    blend_stacks(stack, look, blend(opacity(layer.thin_um), opacity(layer.thick_um), layer.share));
  });
}

void LayerOptics::lay_evenly(PartialStack& stack, const Lanes& thickness_um, const Finish& finish) const {
  if (!thickness_um.any_positive()) return;
  if (material_.pigment) {
    lay_pigment(stack, *material_.pigment, thickness_um, finish);
  } else {
    lay_metal(stack, thickness_um, finish);
  }
}

void LayerOptics::lay_metal(PartialStack& stack, const Lanes& thickness_um, const Finish& finish) const {
  vectorised([&] {
    const Lanes share = takeover(thickness_um);
    blend_reflectance(stack.reflectance, opaque_, share);
    stack.grazing = blend(stack.grazing, 1, share);
    stack.mirror_roughness = blend(stack.mirror_roughness, finish.roughness, share);
    stack.sheen_roughness = blend(stack.sheen_roughness, finish.roughness, share);
    for (Lanes* hidden : {&stack.sheen, &stack.film_share, &stack.translucent}) *hidden = *hidden * (1 - share);
    for (int c = 0; c < 3; ++c) stack.tint[c] = blend(stack.tint[c], finish.tint[c], share);
  });
}

void LayerOptics::lay_pigment(PartialStack& stack, const Pigment& pigment, const Lanes& thickness_um,
                              const Finish& finish) const {
  vectorised([&] {
    const Lanes share = takeover(thickness_um);
    if (material_.wetting > 0) wet(stack.reflectance, share * material_.wetting);
    if (material_.bleaching > 0) bleach(stack, share * material_.bleaching);

    // A film interferes only as far as there is a mirror beneath it.
    const Lanes coherent = film_ ? film_->share(thickness_um) * stack.grazing : Lanes(0);
    Lanes clear;
    if (film_ && coherent.any_positive()) {
      Reflectance filmed = stack.reflectance;
      film_->apply(filmed, thickness_um);
      clear = blend(cover(stack.reflectance, pigment, thickness_um), 1, coherent);
      blend_reflectance(stack.reflectance, filmed, coherent);
      stack.film_nm = stack.film_nm + where_positive(coherent, 1e3F * thickness_um, 0);
    } else {
      clear = cover(stack.reflectance, pigment, thickness_um);
    }
    stack.film_share = max(stack.film_share * clear, coherent);
    stack.grazing = stack.grazing * clear;
    stack.translucent = stack.translucent * clear;
    for (Lanes& weight : stack.lobes) weight = weight * clear;
    stack.lobes[slot_] = stack.lobes[slot_] + (1 - clear);
    apply_finish(stack, 1 - clear, finish);
    // A bleached finish is its ground, changed. So its cracks show on that, whatever it hides.
    for (int c = 0; c < 3 && material_.bleaching > 0; ++c)
      stack.tint[c] = stack.tint[c] * blend(1, finish.tint[c], share * clear);

    // A crust roughens the metal that it grows from, but a smooth coat doesn't smooth it. A film's own surface is
    // already in its interference.
    stack.mirror_roughness = max(stack.mirror_roughness, blend(stack.mirror_roughness, finish.roughness, share));
    stack.sheen_roughness = blend(stack.sheen_roughness, finish.roughness, share);
    stack.sheen = blend(stack.sheen, finish.gloss * (1 - coherent), share);
  });
}

}  // namespace patina
