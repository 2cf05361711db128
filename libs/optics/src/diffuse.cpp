#include "patina/optics/diffuse.h"

#include <array>

// The table of models. Each is defined in the file of its name in diffuse/.
// clang-format off
#define PATINA_DIFFUSE_MODELS(X) \
  X(lambert)                     \
  X(oren_nayar)                  \
  X(minnaert)                    \
  X(lommel_seeliger)             \
  X(modified_lambert)
// clang-format on

namespace patina {

#define PATINA_DECLARE_MODEL(name) DiffuseModel name##_model();
PATINA_DIFFUSE_MODELS(PATINA_DECLARE_MODEL)

std::span<const DiffuseModel> diffuse_models() {
#define PATINA_LIST_MODEL(name) name##_model(),
  static const std::array models{PATINA_DIFFUSE_MODELS(PATINA_LIST_MODEL)};
  return models;
}

float DiffuseLobe::mean_albedo() const {
  // The midpoint rule. No model has a preferred azimuth, so the view stays in one plane.
  constexpr int steps = 12;
  const auto middle = [](int step) { return (static_cast<float>(step) + 0.5F) / steps; };
  const float power = model->cosine_power(knob);
  double sum = 0;
  for (int view = 0; view < steps; ++view) {
    const V3f wo = sample_cosine_power(1, {middle(view), 0});
    for (int light = 0; light < steps * steps; ++light) {
      const V3f wi = sample_cosine_power(power, {middle(light / steps), middle(light % steps) / 2});
      sum += shape(wo, wi) / cosine_power_density(wi.z, power);
    }
  }
  return static_cast<float>(sum / (steps * steps * steps));
}

V3f sample_cosine_power(float e, const V2f& u) {
  const float cosine = e == 1 ? std::sqrt(1 - u.x) : std::pow(1 - u.x, 1 / (e + 1));
  const float sine = std::sqrt(1 - cosine * cosine);
  return {sine * std::cos(2 * pi * u.y), sine * std::sin(2 * pi * u.y), cosine};
}

}  // namespace patina
