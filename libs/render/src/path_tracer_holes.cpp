// Paths that are shared among frames with different holes. A path goes as it does in one frame, and keeps the others in
// which each point that it meets is as solid or as open; the rest are traced again. A shadow ray splits nothing, and
// just notes the frames that it lights. Rays go one by one, since a packet's rounding may depend on its other lanes.
#include "path_tracer.h"

namespace patina {
namespace {

/// A ray that has passed this many holes stops at the next.
constexpr int most_holes_passed = 64;

}  // namespace

LaneSet PathTracer::intersect_holed(LaneSet lanes) {
  const TracedMesh& model = shot_.model;
  LaneSet found = 0;
  for_each_lane(model.near(rays_, lanes), [&](int lane) {
    FrameSet& frames = packet_.frames[lane];
    Ray ray = ray_at(rays_, lane);
    for (int passed = 0; (hits_[lane] = model.tracer().intersect(ray)); ++passed) {
      const Hit& hit = hits_[lane];
      packet_.touching |= lane_bit(lane);
      if (depth_ == 0) packet_.in_outline |= lane_bit(lane);
      const FrameSet holes = passed < most_holes_passed ? holes_->at(hit.triangle, {hit.u, hit.v}) : 0;
      const bool goes_on = (holes >> std::countr_zero(frames) & 1U) != 0;
      frames &= goes_on ? holes : ~holes;
      if (!goes_on) {
        found |= lane_bit(lane);
        return;
      }
      ray = model.beyond(ray, hit);
    }
  });
  return found;
}

LaneSet PathTracer::occluded_holed(LaneSet lanes) {
  const TracedMesh& model = shot_.model;
  LaneFrames& lit = vertices().lit_frames = packet_.frames;
  LaneSet blocked = 0;
  for_each_lane(model.near(shadow_rays_, lanes), [&](int lane) {
    Ray ray = ray_at(shadow_rays_, lane);
    for (int passed = 0; lit[lane] != 0; ++passed) {
      const Hit hit = model.tracer().intersect(ray);
      if (!hit) return;
      packet_.touching |= lane_bit(lane);
      lit[lane] &= passed < most_holes_passed ? holes_->at(hit.triangle, {hit.u, hit.v}) : 0;
      ray = model.beyond(ray, hit);
    }
    blocked |= lane_bit(lane);
  });
  return blocked;
}

}  // namespace patina
