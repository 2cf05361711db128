#pragma once

#include "patina/shading/lobe_mixture.h"

namespace patina {

/// A direction from two numbers alone. The first chooses the lobe and is then stretched back to 0..1, so that each
/// lobe's directions are as evenly spread as the numbers were.
inline std::optional<V3f> sample_evenly(const LobeMixture& mixture, const V3f& wo, const V2f& u) {
  float before = 0;
  float share = mixture.diffuse_share;
  for (const float lobe :
       {mixture.glossy[0].share, mixture.glossy[1].share, mixture.glossy[2].share, mixture.through_share}) {
    if (u.x < before + lobe) {
      share = lobe;
      break;
    }
    before += lobe;
  }
  return mixture.sample(wo, before + share / 2, {std::min((u.x - before) / (share + 1e-20F), 0.999999F), u.y});
}

// A sequence's paths serve bare metal and crust alike. But one that has followed a highlight carries light mainly in
// the frames that are bare, and one that has not, in the others; so its later bounces can lean the same way.

/// How likely it is that a glossy lobe drew `wi`, whose density under the whole mixture is given.
inline float glossy_chance(const LobeMixture& mixture, const V3f& wi, float density) {
  return wi.z > 0 ? saturate(1 - mixture.diffuse_share * wi.z / (pi * density)) : 0;
}

/// `shine` is the last bounce's `glossy_chance`. At a half, the mixture stays as it is.
inline LobeMixture leaning(LobeMixture mixture, float shine) {
  const float odds = (shine + 0.12F) / (1.12F - shine);
  const float matte = mixture.diffuse_share + mixture.through_share;
  const float scale = 1 / (matte + (1 - matte) * odds);
  for (LobeMixture::Glossy& lobe : mixture.glossy) lobe.share *= odds * scale;
  mixture.diffuse_share *= scale;
  mixture.through_share *= scale;
  return mixture;
}

}  // namespace patina
