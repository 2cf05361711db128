#include "patina/shading/stack_optics.h"

#include "film_table.h"
#include "palette.h"
#include "patina/optics/colour.h"
#include "strata.h"

namespace patina {
namespace {

/// A tenth of an atom. Anything thinner is not there.
constexpr float least_thickness_um = 1e-5F;

/// The band that stands for green light, at 540 nm.
constexpr std::size_t green_band = 7;

void blend_ground(Ground& ground, const Ground& other, float share) {
  for (std::size_t band = 0; band < band_count; ++band) {
    ground.diffuse[band] = mix(ground.diffuse[band], other.diffuse[band], share);
    ground.facing[band] = mix(ground.facing[band], other.facing[band], share);
    ground.oblique[band] = mix(ground.oblique[band], other.oblique[band], share);
  }
}

}  // namespace

/// The stack up to some layer.
struct StackOptics::Fold {
  Ground ground;
  float grazing = 0;  ///< the mirror's reflectance edge-on
  float mirror_roughness = 0;
  float sheen = 0;
  float sheen_roughness = 0;
  Shade shade;  ///< its lobes, translucency and film so far
};

/// A material, with what can be worked out before any thickness is known.
struct StackOptics::Stratum {
  Material material;
  Ground opaque;  ///< how it looks when nothing shows through
  std::size_t slot;
  std::optional<FilmTable> film;

  Stratum(const Material& source, const Palette& palette)
      : material(source), slot(palette_slot(palette, source.diffuse)) {
    if (material.pigment) {
      opaque.diffuse = opaque_reflectance(*material.pigment);
    } else if (material.index) {
      opaque = bare_metal(*material.index);
    }
  }

  float roughness(float polish) const { return mix(material.roughness, material.polished_roughness, polish); }
  float gloss(float polish) const { return material.is_metal() ? 0 : mix(material.gloss, 1.0F, polish); }

  /// How far a layer has replaced the finish beneath it. A metal does so as it becomes opaque, by Beer's law.
  float takeover(float thickness_um) const {
    const float rate = material.is_metal() && material.index
                           ? 4e3F * pi * material.index->k[green_band] / band_wavelength_nm(green_band)
                           : 3 / material.finish_thickness_um;
    return rate * thickness_um > 12 ? 1 : 1 - std::exp(-rate * thickness_um);
  }

  void lay_metal(Fold& fold, float thickness_um, float polish) const {
    const float share = takeover(thickness_um);
    blend_ground(fold.ground, opaque, share);
    fold.grazing = mix(fold.grazing, 1.0F, share);
    fold.mirror_roughness = mix(fold.mirror_roughness, roughness(polish), share);
    fold.sheen_roughness = mix(fold.sheen_roughness, roughness(polish), share);
    fold.sheen *= 1 - share;
    fold.shade.finish.film_share *= 1 - share;
    fold.shade.appearance.translucent *= 1 - share;
  }

  void lay_pigment(Fold& fold, const Pigment& pigment, float thickness_um, float polish) const {
    const float share = takeover(thickness_um);
    if (material.wetting > 0) {
      for (float& dry : fold.ground.diffuse) dry = mix(dry, wetted_reflectance(dry), material.wetting * share);
    }
    Finish& finish = fold.shade.finish;
    const float coherent = film ? film->share(thickness_um) * fold.grazing : 0;
    float clear = 0;
    if (film && coherent > 0) {
      Ground filmed = fold.ground;
      film->apply(filmed, thickness_um);
      clear = mix(cover(fold.ground, pigment, thickness_um), 1.0F, coherent);
      blend_ground(fold.ground, filmed, coherent);
      finish.film_nm += 1e3F * thickness_um;
      finish.film_share = finish.film_share > 0 ? finish.film_share * clear : coherent;
    } else {
      clear = cover(fold.ground, pigment, thickness_um);
      finish.film_share *= clear;
    }
    fold.grazing *= clear;

    // A crust roughens the metal that it grows from, but a smooth coat doesn't smooth it. A film's own surface is
    // already in its interference.
    fold.mirror_roughness = std::max(fold.mirror_roughness, mix(fold.mirror_roughness, roughness(polish), share));
    fold.sheen_roughness = mix(fold.sheen_roughness, roughness(polish), share);
    fold.sheen = mix(fold.sheen, gloss(polish) * (1 - coherent), share);

    Appearance& appearance = fold.shade.appearance;
    for (float& weight : appearance.lobes) weight *= clear;
    appearance.lobes[slot] += 1 - clear;
    appearance.translucent *= clear;
  }
};

StackOptics::StackOptics(const Material* base, bool keeps_look, const std::vector<const Material*>& layers)
    : palette_(make_palette(keeps_look ? nullptr : base, layers)) {
  if (base != nullptr && !keeps_look) base_ = std::make_unique<Stratum>(*base, palette_);
  const RefractiveIndex* metal = base != nullptr && base->is_metal() && base->index ? &*base->index : nullptr;
  for (const Material* layer : layers) {
    Stratum& stratum = layers_.emplace_back(*layer, palette_);
    if (!layer->index) continue;
    if (layer->is_metal() && metal == nullptr) metal = &*layer->index;
    if (layer->is_metal() || metal == nullptr) continue;
    stratum.film.emplace(*layer, *metal);
    if (palette_.film_index == 0)
      palette_.film_index = (layer->index->n[green_band] + layer->index->n[green_band + 1]) / 2;
  }
}

StackOptics::~StackOptics() = default;
StackOptics::StackOptics(StackOptics&&) noexcept = default;

StackOptics::Fold StackOptics::start(float polish, const MetallicRoughness& own) const {
  if (base_) {
    Fold fold{base_->opaque,
              base_->material.is_metal() ? 1.0F : 0.0F,
              base_->roughness(polish),
              base_->gloss(polish),
              base_->roughness(polish),
              {}};
    fold.shade.appearance.translucent = palette_.translucency.share;
    return fold;
  }
  constexpr float rubbed_roughness = 0.2F;
  const Strata strata = strata_of(own);
  const float roughness = mix(own.roughness, std::min(own.roughness, rubbed_roughness), polish);
  return {{spectrum_from_rgb(strata.diffuse), spectrum_from_rgb(strata.facing), spectrum_from_rgb(strata.oblique)},
          strata.grazing,
          roughness,
          strata.sheen,
          roughness,
          {}};
}

Shade StackOptics::shade(std::span<const float> thickness_um, float polish, const MetallicRoughness& own) const {
  Fold fold = start(polish, own);
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (!(thickness_um[i] > least_thickness_um)) continue;
    const Stratum& layer = layers_[i];
    if (layer.material.pigment) {
      layer.lay_pigment(fold, *layer.material.pigment, thickness_um[i], polish);
    } else {
      layer.lay_metal(fold, thickness_um[i], polish);
    }
    fold.shade.finish.height_um += thickness_um[i];
  }

  const Strata strata{rgb_from_spectrum(fold.ground.diffuse), rgb_from_spectrum(fold.ground.facing),
                      rgb_from_spectrum(fold.ground.oblique), fold.grazing, fold.sheen};
  Appearance& appearance = fold.shade.appearance;
  flatten(strata, appearance);
  fold.shade.finish.sheen = fold.sheen;

  // The mirror and the sheen share one lobe. The sheen counts for its mean over all angles, which is 9%.
  const float mirror = std::max(luminance(strata.facing), 0.0F);
  appearance.roughness =
      mix(fold.sheen_roughness, fold.mirror_roughness, mirror / (mirror + 0.09F * fold.sheen + 1e-3F));

  const float brightest = std::max({appearance.diffuse.x, appearance.diffuse.y, appearance.diffuse.z});
  for (std::size_t slot = 0; slot < palette_.lobe_count; ++slot) {
    const DiffuseLobe& lobe = palette_.lobes[slot];
    if (appearance.lobes[slot] > 0)
      appearance.lobes[slot] /= std::max(1.0F, brightest * lobe.model->peak_albedo(lobe.knob));
  }
  return fold.shade;
}

float StackOptics::grain(std::span<const float> thickness_um, float polish) const {
  float slope = base_ ? base_->material.grain : 0;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    if (thickness_um[i] > least_thickness_um)
      slope = mix(slope, layers_[i].material.grain, layers_[i].takeover(thickness_um[i]));
  }
  return slope * (1 - polish);
}

}  // namespace patina
