#include "skin.h"

namespace patina {

Skin::Skin(const Evaluator& evaluator, const ThicknessMap& thickness)
    : map(evaluator.evaluate(thickness)), tilts(evaluator.tilts(thickness)) {}

Appearance Skin::appearance_at(const SiteBlend& blend) const {
  if (blend.size() == 1) return map.sites[blend.sites[0]];
  AppearanceFields sum{};
  for (std::size_t i = 0; i < blend.sites.size(); ++i) {
    const AppearanceFields fields = fields_of(map.sites[blend.sites[i]]);
    for (std::size_t field = 0; field < sum.size(); ++field) sum[field] += fields[field] * blend.weights[i];
  }
  Appearance blended;
  std::memcpy(static_cast<void*>(&blended), sum.data(), sizeof blended);
  return blended;
}

V3f Skin::normal_at(const MeshPoint& point, const V3f& to_viewer) const {
  constexpr float least_cosine = 0.02F;
  V3f normal = point.normal;
  if (point.has_sites()) normal = unit(normal + point.blend.of(tilts) * point.side);
  const float cosine = normal.dot(to_viewer);
  return cosine < least_cosine ? unit(normal + to_viewer * (least_cosine - cosine)) : normal;
}

}  // namespace patina
