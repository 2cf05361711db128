#pragma once

#include "patina/shading/appearance.h"

namespace patina {

/// A stack's reflection in colour, by where it arises: a dielectric's sheen, over a metal's mirror, beside diffuse
/// light.
struct ReflectionParts {
  V3f diffuse{0};
  V3f facing{0};  ///< the mirror, at the three angles of an `Appearance`
  V3f oblique{0};
  float grazing = 0;
  float sheen = 0;
};

/// Fills in the colours and leaves the rest.
void flatten(const ReflectionParts& parts, Appearance& appearance);

ReflectionParts parts_of(const MetallicRoughness& material);

/// The share of white that Schlick's formula adds to a metal at `oblique_cosine`.
inline constexpr float schlick_rim = square(square(1 - oblique_cosine)) * (1 - oblique_cosine);

/// Fresnel's reflectance for n = 1.5, head-on and at `oblique_cosine`.
inline constexpr float sheen_facing = 0.04F;
inline constexpr float sheen_oblique = 0.1645F;

}  // namespace patina
