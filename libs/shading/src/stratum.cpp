#include "stratum.h"

#include "palette.h"
#include "reflection_parts.h"

namespace patina {
namespace {

void blend_ground(Ground& ground, const Ground& other, const Lanes& share) {
  blend_spectra(ground.diffuse, other.diffuse, share);
  blend_spectra(ground.facing, other.facing, share);
  blend_spectra(ground.oblique, other.oblique, share);
}

}  // namespace

Stratum::Stratum(const Material& material, const Palette& palette, const RefractiveIndex* metal)
    : material_(material),
      slot_(palette_slot(palette, material.diffuse)),
      takeover_per_um_(3 / material.finish_thickness_um) {
  if (material.pigment) {
    opaque_.diffuse = spread(opaque_reflectance(*material.pigment));
    if (material.index && metal != nullptr) film_.emplace(*material.index, material.film_limit_um, *metal);
  } else if (material.index) {
    opaque_.facing = spread(metal_reflectance(*material.index, 1));
    opaque_.oblique = spread(metal_reflectance(*material.index, oblique_cosine));
    // A metal takes over as it becomes opaque, by Beer's law.
    takeover_per_um_ = 4 * pi * green_value(material.index->k) / 0.55F;
  }
}

Lanes Stratum::roughness(const StackPoints& points) const {
  // Where a crust is paler it is rougher.
  return blend(material_.roughness, material_.polished_roughness, points.polish) *
         (1 + points.blotch * (material_.mottle.y / 2));
}

Lanes Stratum::gloss(const StackPoints& points) const {
  return material_.is_metal() ? 0 : blend(material_.gloss, Lanes(1), points.polish) * (1 - material_.lustre);
}

void Stratum::dress(Fold& fold, const Lanes& hiding) const {
  for (int c = 0; c < 3; ++c) fold.mottle[c] = blend(fold.mottle[c], material_.mottle[c], hiding);
  if (material_.lustre == 0) return;
  const Lanes share = hiding * material_.lustre;
  burnish(fold.ground, share, schlick_rim);
  fold.grazing = fold.grazing + share;
}

Fold Stratum::bare(const StackPoints& points) const {
  Fold fold;
  fold.ground = opaque_;
  fold.grazing = material_.is_metal() ? 1.0F : 0.0F;
  fold.mirror_roughness = fold.sheen_roughness = roughness(points);
  fold.sheen = gloss(points);
  fold.translucent = material_.is_metal() ? 0 : material_.translucency.share;
  if (material_.pigment) dress(fold, 1);
  return fold;
}

Lanes Stratum::takeover(const Lanes& thickness_um) const {
  // (1 - x / 16)^16 is within 0.02 of exp(-x). The floor keeps it clear of denormals.
  const auto squared = [](const Lanes& x) { return x * x; };
  return 1 - squared(squared(squared(squared(max(1 - thickness_um * (takeover_per_um_ / 16), 0.1F)))));
}

void Stratum::lay(Fold& fold, const Lanes& thickness_um, const StackPoints& points) const {
  if (!thickness_um.any_positive()) return;
  if (material_.pigment) {
    lay_pigment(fold, *material_.pigment, thickness_um, points);
  } else {
    lay_metal(fold, thickness_um, points);
  }
}

void Stratum::lay_metal(Fold& fold, const Lanes& thickness_um, const StackPoints& points) const {
  const Lanes share = takeover(thickness_um);
  blend_ground(fold.ground, opaque_, share);
  fold.grazing = blend(fold.grazing, 1, share);
  fold.mirror_roughness = blend(fold.mirror_roughness, roughness(points), share);
  fold.sheen_roughness = blend(fold.sheen_roughness, roughness(points), share);
  for (Lanes* hidden : {&fold.sheen, &fold.film_share, &fold.translucent}) *hidden = *hidden * (1 - share);
  for (Lanes& channel : fold.mottle) channel = channel * (1 - share);
}

void Stratum::lay_pigment(Fold& fold, const Pigment& pigment, const Lanes& thickness_um,
                          const StackPoints& points) const {
  const Lanes share = takeover(thickness_um);
  if (material_.wetting > 0) wet(fold.ground, share * material_.wetting);

  // A film interferes only as far as there is a mirror beneath it.
  const Lanes coherent = film_ ? film_->share(thickness_um) * fold.grazing : Lanes(0);
  Lanes clear;
  if (film_ && coherent.any_positive()) {
    Ground filmed = fold.ground;
    film_->apply(filmed, thickness_um);
    clear = blend(cover(fold.ground, pigment, thickness_um), 1, coherent);
    blend_ground(fold.ground, filmed, coherent);
    fold.film_nm =
        fold.film_nm + Lanes::zip(thickness_um, coherent, [](float d, float c) { return c > 0 ? 1e3F * d : 0; });
  } else {
    clear = cover(fold.ground, pigment, thickness_um);
  }
  fold.film_share = max(fold.film_share * clear, coherent);
  fold.grazing = fold.grazing * clear;
  fold.translucent = fold.translucent * clear;
  for (Lanes& weight : fold.lobes) weight = weight * clear;
  fold.lobes[slot_] = fold.lobes[slot_] + (1 - clear);
  dress(fold, 1 - clear);

  // A crust roughens the metal that it grows from, but a smooth coat doesn't smooth it. A film's own surface is already
  // in its interference.
  const Lanes own_roughness = roughness(points);
  fold.mirror_roughness = max(fold.mirror_roughness, blend(fold.mirror_roughness, own_roughness, share));
  fold.sheen_roughness = blend(fold.sheen_roughness, own_roughness, share);
  fold.sheen = blend(fold.sheen, gloss(points) * (1 - coherent), share);
}

}  // namespace patina
