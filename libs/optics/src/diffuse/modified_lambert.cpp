// Lambert's cosine raised to a power, for translucent solids. Any view has an albedo of 1.
#include "patina/optics/diffuse.h"

namespace patina {

DiffuseModel modified_lambert_model() {
  return {.name = "modified-lambert",
          .knob = {"exponent", "the power of the light's cosine; 1 is Lambert's model", 1.5, 0.01, 16},
          .is_reciprocal = false,
          .shape = [](const V3f&, const V3f& wi, float exponent) { return cosine_power_density(wi.z, exponent); },
          .cosine_power = [](float exponent) { return exponent; }};
}

}  // namespace patina
