// A random walk in the manner of Chiang, Kutz and Burley (2016). One colour's mean free path draws the steps, and the
// balance heuristic over the three gives each colour its weight (Wilkie et al. 2014).
#include "subsurface.h"

#include "patina/core/random.h"

namespace patina {
namespace {

// A walk that absorbs nothing has no mean length, so it must be cut short.
constexpr int max_scatterings = 24;

V3f any_direction(const V2f& u) {
  const float z = 1 - 2 * u.x;
  const float radius = std::sqrt(std::max(1 - z * z, 0.0F));
  return {radius * std::cos(2 * pi * u.y), radius * std::sin(2 * pi * u.y), z};
}

V3f with_mean_of_one(const V3f& likelihoods) {
  return likelihoods * (3 / (likelihoods.x + likelihoods.y + likelihoods.z));
}

}  // namespace

WalkExit walk_beneath(const TracedMesh& model, const MeshPoint& entry, const V3f& direction,
                      const V3f& mean_free_path_m, std::uint32_t key) {
  const Tracer& tracer = model.tracer();
  if (std::min({mean_free_path_m.x, mean_free_path_m.y, mean_free_path_m.z}) < 4 * tracer.clearance()) {
    return {entry, V3f(1)};
  }
  const V3f rates = V3f(1) / mean_free_path_m;
  const float followed = mean_free_path_m[static_cast<int>(key % 3)];
  V3f weight(1);
  Ray ray{tracer.lift(entry.position, -entry.face_normal), direction};
  for (int step = 0; step < max_scatterings; ++step) {
    ray.reach = -followed * std::log(1 - random_unit(key, step, 0));
    const Hit hit = tracer.intersect(ray);
    const V3f depth = rates * (hit ? hit.distance : ray.reach);
    weight = with_mean_of_one(weight * V3f(std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)) *
                              (hit ? V3f(1) : rates));
    if (hit) return {model.point_at(hit, -ray.direction, Detail::nearest), weight};
    ray = {ray.origin + ray.direction * ray.reach,
           any_direction({random_unit(key, step, 1), random_unit(key, step, 2)})};
  }
  // What is still inside goes straight for the surface, or leaves where it came in if the mesh is open there.
  const Ray outward{ray.origin, entry.face_normal, max_scatterings * followed};
  const Hit hit = tracer.intersect(outward);
  return {hit ? model.point_at(hit, -outward.direction, Detail::nearest) : entry, weight};
}

}  // namespace patina
