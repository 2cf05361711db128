#pragma once

#include <memory>

#include "patina/picture/image.h"

namespace patina {

/// The direction of a point of a latitude-longitude map, with `uv.y` up. The map's centre is +X, as in Blender.
V3f direction_on_map(const V2f& uv);

/// Light from infinitely far away, and a density for drawing directions towards it. Copies share the map.
class Environment {
 public:
  struct Light {
    V3f direction;
    V3f radiance;
    float density;  ///< of `sample`, by solid angle
  };

  /// With `has_ground`, no direction is drawn from below the horizon.
  Environment(Image map, bool has_ground);

  /// The same light, further round from +Z towards +X.
  Environment turned_by(float angle) const;

  /// `u` is uniform in [0, 1)², and its strata stay together.
  Light sample(const V2f& u) const;
  /// A texel is of one radiance, so that the density follows it exactly.
  Light along(const V3f& direction) const;
  /// Smoothly between texels, for the camera.
  V3f seen_along(const V3f& direction) const;

  /// The radiance of a white, level, matte surface in the open.
  V3f white() const;

 private:
  struct Tables;
  V2f map_point(const V3f& direction) const;

  std::shared_ptr<const Tables> tables_;
  float angle_ = 0;
  float cosine_ = 1;
  float sine_ = 0;
};

}  // namespace patina
