#pragma once

#include "patina/shading/appearance.h"

// Evaluation, in two halves. All that the directions decide is in a View and a Bounce, which no appearance affects, so
// a time-lapse makes them once a path. `reflect` is then straight-line arithmetic: a loop of it over frames vectorises.
// Directions are unit vectors that point away from the surface, in a frame whose +Z is the shading normal.
namespace patina {

/// Below this a highlight is too sharp for single precision.
inline constexpr float min_roughness = 0.04F;

/// A polynomial in `View::fit_variable`, lowest power first.
using RoughnessFit = std::array<float, 7>;

inline float evaluate_fit(const RoughnessFit& c, float x) {
  return c[0] + x * (c[1] + x * (c[2] + x * (c[3] + x * (c[4] + x * (c[5] + x * c[6])))));
}

inline float ggx_alpha(float roughness) {
  return square(roughness > min_roughness ? roughness : min_roughness);
}

/// What the direction to the viewer decides. `wo.z` must be positive.
struct View {
  explicit View(const V3f& to_viewer);

  /// From 0 to 1 with the roughness. It rises soonest at a grazing view, as masking does.
  float fit_variable(float roughness) const {
    const float alpha = ggx_alpha(roughness);
    return alpha * (1 + 2 * wo.z) / (alpha + 2 * wo.z);
  }

  V3f wo;
  RoughnessFit lost;     ///< the light that one scattering loses among microfacets, over the light that it returns
  RoughnessFit oblique;  ///< the shares of `Appearance::oblique` and `grazing` in the specular lobe's albedo
  RoughnessFit grazing;
};

/// What both directions decide. `wi` may be below the surface.
struct Bounce {
  Bounce(const Palette& palette, const V3f& wo, const V3f& wi);

  float cos_i = 0;   ///< 0 below the surface
  float sin2_h = 0;  ///< of the half vector, to the normal
  V3f facing{0};     ///< the weights of the appearance's three angles at the microfacet
  float oblique = 0;
  float grazing = 0;
  std::array<float, palette_size> shapes{};  ///< of the palette's lobes
  float through = 0;                         ///< the shape of the way into the base; 0 above the surface
};

/// The albedo of the specular lobe, which the diffuse ones go without.
inline V3f specular_share(const Appearance& a, const View& view) {
  const float x = view.fit_variable(a.roughness);
  const float oblique = evaluate_fit(view.oblique, x);
  const float grazing = evaluate_fit(view.grazing, x);
  const float lost = evaluate_fit(view.lost, x);
  const V3f fresnel = a.facing * (1 - oblique - grazing) + a.oblique * oblique + V3f(a.grazing * grazing);
  return fresnel * (V3f(1) + a.facing * lost) * (1 / (1 + lost));
}

/// 2 cos / G1 is `cosine` plus this, where G1 is Smith's masking for GGX.
inline float masking_root(float cosine, float alpha) {
  return std::sqrt(square(alpha) + (1 - square(alpha)) * square(cosine));
}

/// f |cos(wi)|. Below the surface it is what enters the base, which a solid's random walk must bring out again.
inline V3f reflect(const Appearance& a, const View& view, const Bounce& bounce) {
  // GGX with Smith's height-correlated masking (Heitz 2014). D is written with sin², which keeps its digits at the
  // peak.
  const float alpha = ggx_alpha(a.roughness);
  const float alpha2 = square(alpha);
  const float cos_o = view.wo.z;
  const float cos_i = bounce.cos_i;
  const float masking = cos_i * masking_root(cos_o, alpha) + cos_o * masking_root(cos_i, alpha);
  const float ggx = alpha2 * cos_i / (2 * pi * square(alpha2 + (1 - alpha2) * bounce.sin2_h) * masking);
  const V3f fresnel = a.facing * bounce.facing + a.oblique * bounce.oblique + V3f(a.grazing * bounce.grazing);
  // Light that scatters again among the microfacets is tinted again, and keeps the lobe's shape (Turquin 2019).
  const V3f regained = V3f(1) + a.facing * evaluate_fit(view.lost, view.fit_variable(a.roughness));

  float matte = 0;
  for (std::size_t lobe = 0; lobe < palette_size; ++lobe) matte += a.lobes[lobe] * bounce.shapes[lobe];
  matte += a.translucent * (bounce.through - matte);
  return fresnel * regained * ggx + a.diffuse * (V3f(1) - specular_share(a, view)) * matte;
}

}  // namespace patina
