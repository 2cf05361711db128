#pragma once

#include "patina/shading/evaluator.h"
#include "scene.h"

namespace patina {

/// An `Appearance` as plain numbers, for blending.
using AppearanceFields = std::array<float, sizeof(Appearance) / sizeof(float)>;

AppearanceFields fields_of(const Appearance& appearance);

/// The model's surface in one frame.
struct Skin {
  AppearanceMap map;
  std::vector<V3f> tilts;

  Skin(const Evaluator& evaluator, const ThicknessMap& thickness);

  Appearance appearance_at(const SiteBlend& blend) const;
  /// With its relief, and bent so that the viewer is above it.
  V3f normal_at(const MeshPoint& point, const V3f& to_viewer) const;
};

}  // namespace patina
