#include "runoff/terrain.h"

namespace patina {

Terrain::Terrain(Baking& baking, const Catchment& whole)
    : catchment(whole),
      sizes(whole.sizes),
      cube_m(whole.flow.cube_m),
      index(whole.flow),
      crawler(baking.mesh, baking.tracer(), cube_m),
      source(baking.source),
      floor_y(static_cast<float>(baking.map.header.bounds_min.y)) {}

V3f Terrain::downhill(const Foothold& hold, float drift) {
  const V3f across = across_of(hold.normal);
  return heading_in(across.cross(hold.normal) + across * drift, hold.face);
}

V3f Terrain::onward(const Foothold& from, const V3f& heading, const Crawler::Step& step, float drift) {
  const Foothold next = step.next.value_or(from);
  if (is_level(next.face)) return heading_in(step.blocked ? from.face : heading, next.face);
  const V3f down = downhill(next, drift);
  if (!step.blocked || down.dot(from.face) >= 0) return down;
  const V3f crease = from.face.cross(next.face).normalized();
  return crease.y < 0 ? crease : -crease;
}

bool Terrain::ends_at_edge(const Crawler::Step& step) {
  return !step.next || (-step.next->normal.y > water_grip && !step.blocked);
}

}  // namespace patina
