#pragma once

#include <cstring>

#include "patina/shading/evaluator.h"
#include "scene.h"

namespace patina {

/// An `Appearance` as plain numbers, for blending.
using AppearanceFields = std::array<float, sizeof(Appearance) / sizeof(float)>;

inline AppearanceFields fields_of(const Appearance& appearance) {
  AppearanceFields fields;
  std::memcpy(fields.data(), &appearance, sizeof fields);
  return fields;
}

/// The model's surface in one frame.
struct Skin {
  AppearanceMap map;
  std::vector<V3f> tilts;

  Skin(const Evaluator& evaluator, const ThicknessMap& thickness);

  /// Starts to fetch what the other functions will need.
  void prefetch(const MeshPoint& point) const {
    if (!point.has_sites()) return;
    const Site site = point.blend.sites[0];
    __builtin_prefetch(&map.sites[site]);
    __builtin_prefetch(&map.sites[site].lobes.back());
    __builtin_prefetch(&tilts[site]);
  }

  Appearance appearance_at(const SiteBlend& blend) const;
  /// With its relief, and bent so that the viewer is above it.
  V3f normal_at(const MeshPoint& point, const V3f& to_viewer) const;
};

}  // namespace patina
