#include "patina/shading/bsdf.h"

#include "microfacets.h"

namespace patina {
namespace {

constexpr std::size_t view_rows = 24;  ///< evenly spaced in the square root of the cosine
constexpr std::size_t fit_terms = std::tuple_size_v<RoughnessFit>;

/// `View`'s `lost`, `oblique` and `grazing`.
using ViewFits = std::array<RoughnessFit, 3>;

/// Those three for one view and roughness, by a Fibonacci lattice over the visible normals.
V3f integrate_lobe(float cos_o, float alpha) {
  constexpr int count = 610;
  constexpr int stride = 377;
  const V3f wo(std::sqrt(1 - cos_o * cos_o), 0, cos_o);

  const float root_o = masking_root(cos_o, alpha);
  V3f sum(0);
  for (int i = 0; i < count; ++i) {
    const V2f u((static_cast<float>(i) + 0.5F) / count, (static_cast<float>(i * stride % count) + 0.5F) / (2 * count));
    const V3f normal = sample_visible_normal(wo, alpha, u);
    const float cos_i = mirrored(wo, normal).z;
    if (cos_i <= 0) continue;
    const float unshadowed = cos_i * (cos_o + root_o) / (cos_i * root_o + cos_o * masking_root(cos_i, alpha));
    sum += angle_weights(wo.dot(normal)) * unshadowed;
  }
  const float returned = sum.x + sum.y + sum.z;
  return {count / returned - 1, sum.y / returned, sum.z / returned};
}

/// The polynomials through those values at nodes that crowd towards the ends, by Lagrange's formula.
ViewFits fit_view(float cos_o) {
  constexpr RoughnessFit nodes{0.002F, 0.08F, 0.26F, 0.5F, 0.74F, 0.92F, 0.998F};
  ViewFits fits{};
  for (const float node : nodes) {
    RoughnessFit basis{1};
    for (const float other : nodes) {
      if (other == node) continue;
      for (std::size_t power = fit_terms; power-- > 0;) {
        basis[power] = ((power > 0 ? basis[power - 1] : 0) - other * basis[power]) / (node - other);
      }
    }
    const V3f values = integrate_lobe(cos_o, 2 * cos_o * node / (1 + 2 * cos_o - node));
    for (int fit = 0; fit < 3; ++fit) {
      for (std::size_t power = 0; power < fit_terms; ++power) fits[fit][power] += values[fit] * basis[power];
    }
  }
  return fits;
}

std::array<ViewFits, view_rows> fit_views() {
  std::array<ViewFits, view_rows> rows{};
  for (std::size_t row = 0; row < view_rows; ++row)
    rows[row] = fit_view(square(static_cast<float>(row + 1) / view_rows));
  return rows;
}

}  // namespace

View::View(const V3f& to_viewer) : wo(to_viewer) {
  static const std::array<ViewFits, view_rows> rows = fit_views();
  const float place = wo.z > 0 ? std::clamp(std::sqrt(wo.z) * view_rows - 1, 0.0F, view_rows - 1.001F) : 0;
  const auto row = static_cast<std::size_t>(place);
  const float t = place - static_cast<float>(row);
  for (std::size_t power = 0; power < fit_terms; ++power) {
    lost[power] = mix(rows[row][0][power], rows[row + 1][0][power], t);
    oblique[power] = mix(rows[row][1][power], rows[row + 1][1][power], t);
    grazing[power] = mix(rows[row][2][power], rows[row + 1][2][power], t);
  }
}

Bounce::Bounce(const Palette& palette, const V3f& wo, const V3f& wi) {
  if (!(wi.z > 0)) {
    if (palette.translucency.share > 0) through = cosine_power_density(-wi.z, palette.translucency.cosine_power);
    return;
  }
  cos_i = wi.z;
  sin2_h = half_vector_sin2(wo, wi);
  const float cos_h = std::min(0.99999F, std::sqrt((wo + wi).length2()) / 2);
  const V3f weights = angle_weights(cos_h);
  const auto step = static_cast<int>(cos_h * fresnel_steps);
  const float t = cos_h * fresnel_steps - static_cast<float>(step);
  for (int c = 0; c < 3; ++c)
    facing[c] = weights.x + mix(palette.fresnel_excess[step][c], palette.fresnel_excess[step + 1][c], t);
  oblique = weights.y;
  grazing = weights.z;
  for (std::size_t lobe = 0; lobe < palette.lobe_count; ++lobe) shapes[lobe] = palette.lobes[lobe].shape(wo, wi);
}

}  // namespace patina
