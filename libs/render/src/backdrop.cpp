// The sweep and the yard are artistic.
#include "backdrop.h"

#include "noise_row.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Where a row of the picture meets the ground.
struct GroundRow {
  std::vector<V3f> points;    ///< from under the model's centre
  std::vector<float> depths;  ///< 0 above the horizon
  float blur_m = 0;           ///< the least width of a pixel there

  GroundRow(const Shot& shot, std::span<const Ray> rays) : points(rays.size(), V3f(0)), depths(rays.size()) {
    blur_m = unlimited;
    for (std::size_t x = 0; x < rays.size() && !shot.options.light.no_ground; ++x) {
      const Ray& ray = rays[x];
      const float height = ray.origin.y - shot.model.ground_height();
      if (!(height > 0 && ray.direction.y < -1e-4F)) continue;
      const V3f point = ray.origin - ray.direction * (height / ray.direction.y);
      points[x] = (point - shot.model.bounds().center()) * V3f(1, 0, 1);
      depths[x] = shot.camera.depth_of(point);
      const float across = 2 * shot.camera.width_at(depths[x]) / shot.size.width + shot.camera.blur_at(depths[x]);
      blur_m = std::min(blur_m, across / std::sqrt(-ray.direction.y));
    }
  }
};

/// A pool of light on a mottled floor, which goes out of focus and up into a wall with no edge. The marks keep their
/// size beside the model.
std::vector<V3f> sweep_row(const Shot& shot, int y, std::span<const Ray> rays) {
  const float size = shot.model.bounds().size().length();
  const GroundRow ground(shot, rays);
  const auto behind = [&](std::size_t x) { return std::max(ground.points[x].dot(shot.camera.forward) / size, 0.0F); };
  const float blur_m = ground.blur_m + 0.06F * size * square(behind(rays.size() / 2));
  const std::vector<float> floor = noise_row({1, size / 3, 1, 2 * blur_m}, 10, 0.85F, ground.points);
  std::vector<V3f> row(rays.size());
  for (int x = 0; x < shot.size.width; ++x) {
    const V2f film = shot.pixel_centre(x, y);
    row[x] = {film.x * shot.size.width / shot.size.height, film.y, 0};
  }
  const std::vector<float> wall = noise_row({2, 0.6F}, 4, 0.55F, row);
  for (int x = 0; x < shot.size.width; ++x) {
    const V2f film = shot.pixel_centre(x, y);
    const float distance2 = square(0.62F * (film.x + 0.15F)) + square(0.6F * (film.y + 0.55F));
    const float on_floor = ground.depths[x] > 0 ? smoothstep(2.5F, 0.3F, behind(x)) : 0;
    const float marks = 0.22F * (floor[x] - 0.5F) * on_floor + 0.12F * (wall[x] - 0.5F);
    row[x] = shot.options.light.ground_colour() * shot.environment.white() *
             (1.25F * (1 + marks) / square(1 + 1.05F * distance2));
  }
  return row;
}

/// A yard of worn concrete in a field, at real sizes, under the sky that lights it.
std::vector<V3f> outdoor_row(const Shot& shot, const Sun& sun, std::span<const Ray> rays) {
  std::vector<V3f> directions(rays.size());
  std::ranges::transform(rays, directions.begin(),
                         [&](const Ray& ray) { return shot.environment.to_map(ray.direction); });
  // Far things are a little soft through any air.
  constexpr float haze_blur = 4e-4F;
  const Camera& camera = shot.camera;
  const float far = 1e3F * camera.focus_depth;
  const float blur = (2 * camera.width_at(far) / shot.size.width + camera.blur_at(far)) / far;
  std::vector<V3f> row = sky_row(sun, directions, blur + haze_blur);

  GroundRow ground(shot, rays);
  const float scale = shot.model.detail_scale();
  for (V3f& point : ground.points) point *= scale;
  const auto noise = [&](std::uint32_t key, float size_m, int octaves, float gain) {
    return noise_row({key, size_m, 1, 1.5F * ground.blur_m * scale}, octaves, gain, ground.points);
  };
  const std::vector<float> stains = noise(1, 1.6F, 8, 0.8F);
  const std::vector<float> grit = noise(2, 0.012F, 5, 0.95F);
  const std::vector<float> tufts = noise_row({3, 6, 1, 12 * ground.blur_m * scale}, 6, 0.7F, ground.points);
  // Grass stands up, so its grain is not foreshortened.
  const std::vector<float> blades = noise_row({4, 0.006F, 1.6F, 1.5F * blur}, 6, 0.95F, directions);
  const V3f paving = shot.options.light.ground_colour();
  const float yard_m = 5 + 2.5F * shot.model.bounds().size().length() * scale;
  for (std::size_t x = 0; x < rays.size(); ++x) {
    if (rays[x].direction.y >= 0 && ground.depths[x] == 0) continue;
    const float distance_m = ground.depths[x] > 0 ? ground.points[x].length() : 2000;
    const V3f yard =
        paving * mix(V3f(0.88F, 0.87F, 0.78F), V3f(1.18F, 1.18F, 1.08F), stains[x]) * (0.7F + 0.6F * grit[x]);
    const V3f grass =
        mix(V3f(0.05F, 0.075F, 0.022F), V3f(0.15F, 0.155F, 0.055F), 0.45F * tufts[x] + 0.75F * blades[x] - 0.1F);
    const float edge_m = 0.3F + 2 * ground.blur_m * scale;
    const float in_field = smoothstep(
        -1, 1, (distance_m - yard_m * (0.96F + 0.05F * tufts[x] + 0.03F * blades[x])) / std::min(edge_m, yard_m / 2));
    const V3f lit = (shot.options.light.ground ? yard : mix(yard, grass, in_field)) * shot.environment.white();
    const V3f hazed = mix(horizon_haze, lit, 0.8F + 0.2F * std::exp(-distance_m / 500));
    row[x] = mix(row[x], hazed,
                 ground.depths[x] > 0 && rays[x].direction.y < -blur ? 1 : saturate(-rays[x].direction.y / blur));
  }
  return row;
}

/// Through the whole of the lens.
V3f panorama_along(const Shot& shot, const Ray& ray) {
  const Camera& camera = shot.camera;
  if (camera.lens_radius == 0) return shot.environment.seen_along(ray.direction);
  constexpr int taps = 24;
  constexpr float golden_angle = 2.39996F;
  V3f sum(0);
  for (int tap = 0; tap < taps; ++tap) {
    const V3f across =
        unit(camera.right) * std::cos(golden_angle * tap) + unit(camera.up) * std::sin(golden_angle * tap);
    const float angle = std::sqrt((tap + 0.5F) / taps) * camera.lens_radius / camera.focus_depth;
    sum += shot.environment.seen_along(unit(ray.direction + across * angle));
  }
  return sum / taps;
}

void stain_row(const Shot& shot, std::span<const Ray> rays, std::span<V3f> row) {
  const GroundRow ground(shot, rays);
  const Imath::Box3f& bounds = shot.model.bounds();
  const std::vector<float> drifts =
      noise_row({7, bounds.size().length() / 12, 1, 2 * ground.blur_m}, 7, 0.8F, ground.points);
  for (std::size_t x = 0; x < rays.size(); ++x) {
    if (ground.depths[x] == 0) continue;
    const V3f depth =
        shot.model.stain().depth_at(ground.points[x] + bounds.center()) * std::exp(2.5F * (drifts[x] - 0.5F));
    row[x] *= V3f(std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z));
  }
}

}  // namespace

Image paint_backdrop(const Shot& shot) {
  Image backdrop(shot.size.width, shot.size.height, 3);
  if (shot.options.light.transparent) return backdrop;
  if (!shot.moments.empty()) {
    constexpr int exposures = 16;
    for (int i = 0; i < exposures; ++i) {
      const Image one = paint_backdrop(shot.frozen_at((i + 0.5F) / exposures));
      for (std::size_t k = 0; k < one.values.size(); ++k) backdrop.values[k] += one.values[k] / exposures;
    }
    return backdrop;
  }
  const auto paint_row = [&](int y) {
    std::vector<Ray> rays(shot.size.width);
    for (int x = 0; x < shot.size.width; ++x) rays[x] = shot.camera.ray(shot.pixel_centre(x, y));
    std::vector<V3f> row(rays.size());
    if (shot.options.light.backdrop == Backdrop::sweep) {
      row = sweep_row(shot, y, rays);
    } else if (shot.sun) {
      row = outdoor_row(shot, *shot.sun, rays);
    } else {
      std::ranges::transform(rays, row.begin(), [&](const Ray& ray) { return panorama_along(shot, ray); });
    }
    if (!shot.model.stain().empty()) stain_row(shot, rays, row);
    for (int x = 0; x < shot.size.width; ++x) std::copy_n(&row[x].x, 3, backdrop.at(x, y));
  };
  parallel_for(shot.size.height, paint_row, 8);
  return backdrop;
}

}  // namespace patina
