#include "probe.h"

#include "patina/mesh/measures.h"

namespace patina {

Probe::Probe(Baking& baking, float radius_m, ProbeFeels feels)
    : baking_(baking),
      tracer_(baking.tracer()),
      radius_m_(radius_m),
      feels_([&mesh = baking.mesh, feels](std::uint32_t t) { return feels != ProbeFeels::model || ages(mesh, t); }),
      is_walled_(baking.site_count()),
      is_buried_(baking.site_count()) {
  // A distance has no sides, so a centre that has passed through a wall would seem free.
  const auto to_centre = [&](std::size_t site) {
    return Ray{baking.footing(site).origin, baking.normal(site), radius_m};
  };
  baking.trace_sites(to_centre, [&](std::size_t site, const Ray& ray, const Hit& wall) {
    if (!wall || !feels_(wall.triangle)) return;
    is_walled_[site] = 1;
    is_buried_[site] = wall.normal.dot(ray.direction) > 0 ? 1 : 0;
  });
}

float Probe::distance(Site site, const V3f& offset) const {
  // The site itself bounds the search.
  const V3f point = baking_.position(site) + offset * radius_m_;
  const Hit nearest = tracer_.nearest(point, offset.length() * radius_m_, feels_);
  return nearest ? nearest.distance / radius_m_ : offset.length();
}

}  // namespace patina
