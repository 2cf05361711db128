#include "skies.h"

#include "camera.h"
#include "environment.h"
#include "patina/core/parallel.h"
#include "value_noise.h"

namespace patina {
namespace {

V3f direction_at(float orbit, float elevation) {
  return turned({0, std::sin(elevation), std::cos(elevation)}, std::cos(orbit), std::sin(orbit));
}

template <class Radiance>
Image painted_map(int height, const Radiance& radiance) {
  Image map(2 * height, height, 3);
  map.is_linear = true;
  const auto paint_row = [&](std::size_t y) {
    for (int x = 0; x < map.width; ++x) {
      const V3f direction = direction_on_map({(x + 0.5F) / map.width, 1 - (y + 0.5F) / height});
      const V3f colour = radiance(direction);
      std::copy_n(&colour.x, 3, map.at(x, static_cast<int>(y)));
    }
  };
  parallel_for(height / 2, paint_row, 8);
  return map;
}

/// From 0 to 1.
float billows(const V2f& point, float octaves) {
  return 0.5F + 0.24F * value_noise(point, octaves, 0.55F);
}

V3f sky_radiance(const V3f& direction, const V3f& to_sun) {
  const float nearness = std::max(direction.dot(to_sun), 0.0F);
  V3f sky = mix(V3f(0.17F, 0.24F, 0.38F), V3f(0.55F, 0.59F, 0.64F), square(square(1 - direction.y)));
  const float cloud = billows(V2f(direction.x, direction.z) * (2.2F / (direction.y + 0.25F)), 5);
  sky = mix(sky, V3f(0.80F, 0.79F, 0.78F), smoothstep(0.48F, 0.72F, cloud));
  sky *= 0.72F + 0.9F * square(square(nearness));
  sky += V3f(1.0F, 0.92F, 0.8F) * (0.004F / (0.003F + 1 - nearness) * nearness);
  if (direction.y > 0.3F) return sky;
  const V2f level = V2f(direction.x, direction.z).normalized();
  const float treetops = 0.55F * (billows(level * 3.5F, 5) - 0.28F);
  const V3f trees = V3f(0.07F, 0.075F, 0.06F) * (0.4F + 1.2F * billows(level * 14 + V2f(direction.y * 14), 2));
  return mix(trees, sky, smoothstep(-0.008F, 0.008F, direction.y - std::min(treetops, 0.29F)));
}

struct SoftBox {
  Frame frame;
  V2f half_size;  ///< one unit away
  V3f radiance;

  SoftBox(double orbit_degrees, double elevation_degrees, const V2f& half, const V3f& colour)
      : frame(direction_at(radians(orbit_degrees), radians(elevation_degrees))), half_size(half), radiance(colour) {
    frame.x = V3f(0, 1, 0).cross(frame.z).normalized();
    frame.y = frame.z.cross(frame.x);
  }

  /// Brightest in the middle, as a real diffuser is.
  V3f seen_along(const V3f& direction) const {
    const V3f local = frame.to_local(direction);
    if (local.z <= 0) return V3f(0);
    const V2f at = V2f(std::abs(local.x), std::abs(local.y)) / (half_size * local.z);
    return radiance * (smoothstep(1, 0.85F, at.x) * smoothstep(1, 0.85F, at.y) / square(1 + 0.7F * at.length2()));
  }
};

}  // namespace

Image sky_map(const Sun& sun) {
  const V3f to_sun = direction_at(sun.orbit, sun.elevation);
  // Air dims blue most, and a low sun shines through more of it.
  const float air = 1 / (to_sun.y + 0.08F) - 1;
  const V3f irradiance =
      V3f(2.9F, 2.72F, 2.45F) * V3f(std::exp(-0.03F * air), std::exp(-0.07F * air), std::exp(-0.14F * air));
  // The disc's radiance falls as (1 - r²)², whose mean is a third.
  const float radius2 = square(sun.diameter / 2);
  const V3f peak = irradiance * (3 / (pi * radius2));
  return painted_map(sun.diameter < radians(3) ? 1024 : 384, [&](const V3f& direction) {
    return sky_radiance(direction, to_sun) + peak * square(saturate(1 - (direction - to_sun).length2() / radius2));
  });
}

Image studio_map() {
  const SoftBox boxes[] = {
      {-54, 42, {0.16F, 0.16F}, {50.0F, 47.6F, 44.0F}},  // the key, which draws the shadow
      {-52, 12, {0.45F, 0.45F}, {2.7F, 2.65F, 2.57F}},   // a scrim down to the floor, for upright metal
      {42, 10, {0.28F, 0.5F}, {2.1F, 2.25F, 2.5F}},      // the fill
      {0, 78, {0.7F, 0.45F}, {1.2F, 1.27F, 1.4F}},       // overhead
      {128, 22, {0.16F, 0.5F}, {6.5F, 6.9F, 7.6F}},      // two rims, to part a dark model from the backdrop
      {-140, 18, {0.1F, 0.4F}, {3.0F, 3.0F, 3.0F}}};
  return painted_map(256, [&](const V3f& direction) {
    const float room = billows(V2f(direction.x, direction.z) * 2.5F + V2f(direction.y * 2), 3);
    V3f radiance(0.02F + 0.3F * square(room) + 0.1F * smoothstep(-0.7F, -1, direction.z));
    for (const SoftBox& box : boxes) radiance += box.seen_along(direction);
    return radiance;
  });
}

}  // namespace patina
