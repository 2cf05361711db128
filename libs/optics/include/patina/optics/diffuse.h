#pragma once

#include <span>
#include <string_view>

#include "patina/core/vectors.h"

namespace patina {

/// How a matte surface spreads the light that it scatters. Directions are unit vectors that point away from the
/// surface, in a frame whose +Z is the normal; `wo` is towards the viewer and `wi` towards the light.
struct DiffuseModel {
  /// The one number that shapes a model. It is a key of the material's file.
  struct Knob {
    std::string_view name;  ///< empty if the model has none
    std::string_view help;
    double standard = 0;
    double low = 0;
    double high = 0;
  };

  std::string_view name;
  Knob knob = {};
  bool is_reciprocal = true;
  /// f cos(wi) for a reflectance of 1, with both directions above the surface.
  float (*shape)(const V3f& wo, const V3f& wi, float knob) = nullptr;
  /// The greatest albedo of `shape` for any view. Brighter colours than its inverse are dimmed, keeping their hue.
  float (*peak_albedo)(float knob) = [](float) { return 1.0F; };
  /// The power of cos(wi) nearest to `shape`. Directions are drawn by it, and light enters a translucent base by it.
  float (*cosine_power)(float knob) = [](float) { return 1.0F; };
};

/// All models. The first is Lambert's.
std::span<const DiffuseModel> diffuse_models();

/// A model with its knob set.
struct DiffuseLobe {
  const DiffuseModel* model = diffuse_models().data();
  float knob = 0;

  float shape(const V3f& wo, const V3f& wi) const { return model->shape(wo, wi, knob); }
  /// The share of uniform light that a reflectance of 1 sends back, over all views.
  float mean_albedo() const;
  bool operator==(const DiffuseLobe&) const = default;
};

/// (e + 1) cos^e / 2 pi: the modified Lambert shape, which is also a density over the hemisphere.
inline float cosine_power_density(float cosine, float e) {
  return e == 1 ? cosine / pi : (e + 1) / (2 * pi) * std::pow(cosine, e);
}

/// A direction above the surface with that density, from two uniform numbers.
V3f sample_cosine_power(float e, const V2f& u);

}  // namespace patina
