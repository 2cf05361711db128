// Oren and Nayar (1994), for rough crusts, which are flatter and throw light back at its source. This is Fujii's form,
// with the light that it loses between facets put back, so that a crust keeps its measured colour (Portsmouth, Kutz and
// Hill 2024). Their second term darkens with the colour; ours is that of white, which keeps the model linear.
#include "patina/optics/diffuse.h"

namespace patina {
namespace {

constexpr float facet_norm = 0.5F - 2 / (3 * pi);
constexpr float facet_mean = 2.0F / 3 - 28 / (15 * pi);

/// What one bounce loses at this cosine, over its greatest loss; the paper's polynomial.
float facet_loss(float cosine) {
  const float m = 1 - cosine;
  const float gain = m * (0.0571085289F + m * (0.491881867F + m * (-0.332181442F + m * 0.0714429953F)));
  return std::max(facet_norm - gain, 0.0F);
}

float oren_nayar_shape(const V3f& wo, const V3f& wi, float sigma) {
  const float s = wo.x * wi.x + wo.y * wi.y;
  const float once = 1 + sigma * (s > 0 ? s / std::max(wo.z, wi.z) : s);
  const float again = sigma * facet_loss(wo.z) * facet_loss(wi.z) / (facet_norm - facet_mean);
  return (once + again) / (1 + facet_norm * sigma) * wi.z / pi;
}

}  // namespace

DiffuseModel oren_nayar_model() {
  return {.name = "oren-nayar",
          .knob = {"sigma", "how rough the crust is; 0 is Lambert's model", 0.5, 0, 1},
          .shape = oren_nayar_shape};
}

}  // namespace patina
