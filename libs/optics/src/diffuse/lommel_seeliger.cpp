// Lommel and Seeliger: single scattering in a loose layer, such as dust, which brightens towards the limb. Its albedo
// is 2 exp(k) (1 - cos(wo) ln(1 + 1 / cos(wo))).
#include "patina/optics/diffuse.h"

namespace patina {

DiffuseModel lommel_seeliger_model() {
  return {.name = "lommel-seeliger",
          .knob = {"k", "the logarithm of a gain in brightness", 0, -2, 2},
          .shape = [](const V3f& wo, const V3f& wi, float k) { return std::exp(k) / pi * wi.z / (wi.z + wo.z); },
          .peak_albedo = [](float k) { return 2 * std::exp(k); },
          .cosine_power = [](float) { return 0.5F; }};
}

}  // namespace patina
