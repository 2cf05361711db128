#include "probe.h"

#include "patina/core/parallel.h"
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
  parallel_blocks(baking.site_count(), 64 * packet_size, [&](std::size_t begin, std::size_t end) {
    for (std::size_t first = begin; first < end; first += packet_size) {
      RayPacket rays;
      for (int lane = 0; lane < packet_size; ++lane) {
        const std::size_t site = std::min(first + lane, end - 1);
        rays.set(lane, {baking.footing(site).origin, baking.normal(site), radius_m});
      }
      const std::array<Hit, packet_size> walls = tracer_.intersect(rays, Beam::narrow);
      for (std::size_t site = first; site < std::min(first + packet_size, end); ++site) {
        const Hit& wall = walls[site - first];
        if (!wall || !feels_(wall.triangle)) continue;
        is_walled_[site] = 1;
        is_buried_[site] = wall.normal.dot(baking.normal(site)) > 0 ? 1 : 0;
      }
    }
  });
}

float Probe::distance(Site site, const V3f& offset) const {
  // The site itself bounds the search.
  const V3f point = baking_.position(site) + offset * radius_m_;
  const Hit nearest = tracer_.nearest(point, offset.length() * radius_m_, feels_);
  return nearest ? nearest.distance / radius_m_ : offset.length();
}

}  // namespace patina
