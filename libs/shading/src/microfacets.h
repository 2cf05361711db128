#pragma once

#include "patina/shading/bsdf.h"

namespace patina {

/// The weights of `facing`, `oblique` and `grazing` at a cosine. They are never negative and sum to 1, so no
/// reflectance between them passes 1. With a dielectric's or a metal's three values they follow Fresnel's curve.
inline V3f angle_weights(float cosine) {
  const float slant = 1 - cosine;
  constexpr float node = 1 - oblique_cosine;
  if (slant <= node) {
    const float t = slant * slant * slant * (1 / (node * node * node));
    return {1 - t, t, 0};
  }
  constexpr float node5 = square(square(node)) * node;
  const float t = (square(square(slant)) * slant - node5) * (1 / (1 - node5));
  return {0, 1 - t, t};
}

/// A GGX normal as `wo` sees them, by a spherical cap (Dupuy and Benyoub 2023).
inline V3f sample_visible_normal(const V3f& wo, float alpha, const V2f& u) {
  const auto unit = [](const V3f& v) { return v * (1 / std::sqrt(v.length2() + 1e-30F)); };
  const V3f view = unit({wo.x * alpha, wo.y * alpha, wo.z});
  const float z = (1 - u.x) * (1 + view.z) - view.z;
  const float radius = std::sqrt(saturate(1 - z * z));
  const V3f half = view + V3f(radius * std::cos(2 * pi * u.y), radius * std::sin(2 * pi * u.y), z);
  return unit({half.x * alpha, half.y * alpha, half.z});
}

inline V3f mirrored(const V3f& wo, const V3f& normal) {
  return normal * (2 * wo.dot(normal)) - wo;
}

/// Of the angle between the half vector and the normal.
inline float half_vector_sin2(const V3f& wo, const V3f& wi) {
  const V3f half = wo + wi;
  return (square(half.x) + square(half.y)) / (half.length2() + 1e-30F);
}

}  // namespace patina
