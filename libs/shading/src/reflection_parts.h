#pragma once

#include "patina/optics/colour.h"
#include "patina/optics/lanes.h"
#include "patina/shading/appearance.h"

namespace patina {

/// The share of white that Schlick's formula adds to a metal at `oblique_cosine`.
inline constexpr float schlick_rim = square(square(1 - oblique_cosine)) * (1 - oblique_cosine);

/// Fresnel's reflectance for n = 1.5, head-on and at `oblique_cosine`.
inline constexpr float sheen_facing = 0.04F;
inline constexpr float sheen_oblique = 0.1645F;

/// A stack's reflection in colour, by where it arises: a dielectric's sheen, over a metal's mirror, beside diffuse
/// light. `Number` is a float, or `Lanes`.
template <class Number>
struct ReflectionParts {
  std::array<Number, 3> diffuse;
  std::array<Number, 3> facing;  ///< the mirror, at the three angles of an `Appearance`
  std::array<Number, 3> oblique;
  Number grazing;
  Number sheen;
};

[[gnu::always_inline]] inline Lanes luminance_of(const std::array<Lanes, 3>& rgb) {
  return rgb[0] * luminance({1, 0, 0}) + rgb[1] * luminance({0, 1, 0}) + rgb[2] * luminance({0, 0, 1});
}

/// Of a glTF material.
template <class Number>
[[gnu::always_inline]] inline ReflectionParts<Number> parts_of(const std::array<Number, 3>& colour,
                                                               const Number& metalness, const Number& specular) {
  ReflectionParts<Number> parts{{}, {}, {}, metalness, (1 - metalness) * specular};
  for (int c = 0; c < 3; ++c) {
    parts.diffuse[c] = colour[c] * (1 - metalness);
    parts.facing[c] = colour[c] * metalness;
    parts.oblique[c] = (colour[c] + (1 - colour[c]) * schlick_rim) * metalness;
  }
  return parts;
}

/// Puts the sheen into the mirror, so that the colours are those of an `Appearance`.
template <class Number>
[[gnu::always_inline]] inline void flatten(ReflectionParts<Number>& parts) {
  using std::max;
  using std::min;
  // Gold's red is 1.04 in Rec.709. Dimming it part of the way, and clipping the rest, changes it less than either
  // alone.
  for (std::array<Number, 3>* mirror : {&parts.facing, &parts.oblique}) {
    auto& [red, green, blue] = *mirror;
    const Number dimming = 1 / (0.4F + 0.6F * max(max(red, green), max(blue, 1.0F)));
    for (Number& value : *mirror) value = min(max(value * dimming, 0.0F), 1.0F);
  }
  for (int c = 0; c < 3; ++c) {
    parts.diffuse[c] = min(max(parts.diffuse[c] / (1 + 1e-6F - parts.facing[c]), 0.0F), 1.0F);
    parts.facing[c] = parts.facing[c] + (1 - parts.facing[c]) * (parts.sheen * sheen_facing);
    parts.oblique[c] = parts.oblique[c] + (1 - parts.oblique[c]) * (parts.sheen * sheen_oblique);
  }
  parts.grazing = parts.grazing + (1 - parts.grazing) * parts.sheen;
}

}  // namespace patina
