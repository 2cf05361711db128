// The sweep is artistic: a pool of light on a mottled floor, which goes out of focus and up into a wall with no edge.
#include "backdrop.h"

#include "value_noise.h"

namespace patina {
namespace {

/// About 0. The marks keep their size beside the model, and only those wider than the blur of a lens are drawn.
float floor_marks(const Shot& shot, const Ray& ray) {
  const Imath::Box3f& bounds = shot.model.bounds();
  const float size = bounds.size().length();
  const float height = ray.origin.y - shot.model.ground_height();
  if (shot.options.light.no_ground || !(height > 0 && ray.direction.y < -1e-3F)) return 0;
  const float distance = -height / ray.direction.y;
  const V3f place = (ray.origin + ray.direction * distance - bounds.center()) / size;
  const float pixel = 2 * shot.camera.right.length() * (shot.camera.is_parallel ? 1 : distance) / shot.size.width;
  const float behind = std::max(place.dot(shot.camera.forward), 0.0F);
  const float blur = pixel / size / std::sqrt(-ray.direction.y) + 0.06F * square(behind);
  const float octaves = std::min(-std::log2(3 * blur), 10.0F);
  return value_noise(V2f(place.x, place.z) * 3, octaves, 0.85F) * smoothstep(2.5F, 0.3F, behind);
}

}  // namespace

V3f backdrop_at(const Shot& shot, int x, int y) {
  const LightOptions& light = shot.options.light;
  const V2f film = shot.pixel_centre(x, y);
  const Ray ray = shot.camera.ray(film);
  if (light.backdrop == Backdrop::environment) return shot.environment.seen_along(ray.direction);
  const float distance2 = square(0.62F * (film.x + 0.15F)) + square(0.6F * (film.y + 0.55F));
  const float wall_marks = value_noise({2.2F * film.x * shot.size.width / shot.size.height, 2.2F * film.y}, 4, 0.55F);
  const float marks = 0.09F * floor_marks(shot, ray) + 0.07F * wall_marks;
  return light.ground_colour() * shot.environment.white() * (1.25F * (1 + marks) / square(1 + 1.05F * distance2));
}

}  // namespace patina
