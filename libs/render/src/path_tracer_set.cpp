// What paths do about holdouts and shadow catchers. A catcher is ground of any shape: see pixel_sums.cpp.
#include "path_tracer.h"

namespace patina {
namespace {

/// What a set piece is taken to send back, as a share of the sky behind it. It counts with the model and without.
constexpr float set_reflectance = 0.3F;

}  // namespace

LaneSet PathTracer::see_set(LaneSet on_mesh) {
  LaneSet on_set = 0;
  for_each_lane(on_mesh, [&](int lane) {
    const PartRole role = shot_.set.role_of(shot_.model.part_of(hits_[lane]));
    if (role != PartRole::model) on_set |= lane_bit(lane);
    if (role != PartRole::shadow_catcher) return;
    on_catcher_ |= lane_bit(lane);
    const MeshPoint& point = walkers_[lane].point = shot_.model.place_of(hits_[lane], triple_at(rays_.direction, lane));
    set_triple(rays_.origin, lane, shot_.model.tracer().lift(point.position + point.bulge, point.face_normal));
  });
  return on_set;
}

void PathTracer::scatter_on_set(const SamplePairs& u) {
  Vertices& at = vertices();
  for_each_lane(on_catcher_, [&](int lane) {
    const V3f& normal = walkers_[lane].point.normal;
    const float density = std::max(normal.dot(triple_at(lights_.direction, lane)), 0.0F) / pi;
    const float own = lights_.density[lane];
    set_triple(at.light, lane,
               triple_at(lights_.radiance, lane) * (density * own / (square(own) + square(density) + 1e-30F)));
    const float sine = std::sqrt(u.x[lane]);
    const V3f local(sine * std::cos(2 * pi * u.y[lane]), sine * std::sin(2 * pi * u.y[lane]), std::sqrt(1 - u.x[lane]));
    set_triple(rays_.direction, lane, Frame(normal).to_world(local));
    densities_[lane] = local.z / pi;
  });
  for_each_lane(on_ground_, [&](int lane) {
    if (shot_.set.block({triple_at(rays_.origin, lane), triple_at(lights_.direction, lane)}))
      set_triple(at.light, lane, V3f(0));
  });
}

LaneSet PathTracer::leave_plate(LaneSet lanes, LaneSet on_mesh) {
  Vertices& first = packet_.depths.front();
  LaneSet ended = 0;
  for_each_lane(lanes & packet_.on_ground, [&](int lane) {
    if (shot_.set.block({triple_at(rays_.origin, lane), triple_at(rays_.direction, lane)}))
      set_triple(first.sky, lane, triple_at(first.sky, lane) * set_reflectance);
    if (!has_lane(on_mesh, lane) || shot_.set.role_of(shot_.model.part_of(hits_[lane])) != PartRole::model)
      ended |= lane_bit(lane);
  });
  return ended;
}

}  // namespace patina
