// Minnaert (1941): f is proportional to (cos(wo) cos(wi))^(k - 1), so the limb darkens. Below k = 1 its albedo would
// have no bound at grazing views.
#include "patina/optics/diffuse.h"

namespace patina {

DiffuseModel minnaert_model() {
  return {.name = "minnaert",
          .knob = {"k", "how much the limb darkens; 1 is Lambert's model", 1.3, 1, 3},
          .shape = [](const V3f& wo, const V3f& wi,
                      float k) { return cosine_power_density(wi.z, k) * std::pow(wo.z, k - 1); },
          .cosine_power = [](float k) { return k; }};
}

}  // namespace patina
