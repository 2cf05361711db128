#pragma once

#include "shading_cache.h"

namespace patina {

/// What a blended or a transmitting material does to a ray. Glass is a thin sheet, and bends nothing.
struct Pane {
  float chance = 0;  ///< that a path goes straight on,
  V3f tint{1};       ///< and its weight if it does
  float gain = 1;    ///< its weight if it doesn't
  float matte = 1;   ///< the share of the diffuse light that stays on this side

  Pane() = default;
  Pane(const TracedMesh& model, const ShadingCache& shading, const MeshPoint& point) {
    // Clear glass reflects 4%, which so few paths would show as noise.
    constexpr float most_passing = 0.75F;
    constexpr float entering = 0.95F;
    const SourceSample look = model.source_at(point);
    const float alpha = model.material_of(point.part).alpha_mode == AlphaMode::blend ? look.alpha : 1;
    const float through = saturate(look.transmission * (1 - look.metalness) * shading.bare(point));
    chance = 1 - alpha + alpha * through * most_passing;
    if (chance > 0) tint = (V3f(1 - alpha) + look.base_colour * (alpha * through * entering)) / chance;
    gain = 1 / (1 - through * most_passing);
    matte = 1 - through;
  }
};

/// A ray that has met this many panes stops.
inline constexpr int most_panes = 16;

/// The share of light that comes back along a ray, through any panes.
inline V3f light_through(const TracedMesh& model, const ShadingCache& shading, Ray ray) {
  V3f share(1);
  for (int panes = 0; panes < most_panes; ++panes) {
    const Hit hit = model.tracer().intersect(ray);
    if (!hit) return share;
    const MeshPoint point = model.point_at(hit, ray.direction);
    if (!model.is_pane(point.part)) break;
    const Pane pane(model, shading, point);
    share *= pane.tint * pane.chance;
    ray.origin = model.tracer().lift(point.position, -point.face_normal);
  }
  return V3f(0);
}

}  // namespace patina
