#pragma once

#include <optional>

#include "patina/shading/bsdf.h"

namespace patina {

/// Sampling, apart from evaluation: a density over directions, in the frame of bsdf.h. A path's weight is
/// `reflect(...) / density(wo, wi)`, for any mixture that covers the appearance. The shares sum to 1.
struct LobeMixture {
  struct Glossy {
    float share = 0;
    float alpha = 1;
  };

  float diffuse_share = 1;
  float diffuse_power = 1;  ///< of the cosine
  float through_share = 0;  ///< below the surface
  float through_power = 1;
  std::array<Glossy, 3> glossy{};  ///< GGX lobes, drawn by their visible normals

  /// `choice` and `u` are uniform in [0, 1). Empty where a microfacet sends the light under the surface.
  std::optional<V3f> sample(const V3f& wo, float choice, const V2f& u) const;
  float density(const V3f& wo, const V3f& wi) const;
};

/// The best mixture for one appearance.
LobeMixture fitted_mixture(const Appearance& appearance, const Palette& palette, const View& view);

/// A mixture that serves whatever the thicknesses are, from bare metal to chalk, for a sequence.
LobeMixture fixed_mixture(const Palette& palette);

}  // namespace patina
