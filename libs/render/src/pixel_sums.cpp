// The ground is a shadow catcher: a pixel of it is the backdrop, times the light that the ground gets over the light
// that the same directions would have brought with no mesh there. So it has no horizon, and the noise of the two
// cancels wherever nothing is in the way (Heitz, Hill and McGuire 2018).
#include "pixel_sums.h"

namespace patina {
namespace {

/// The most that one path's bounced light may add, over the environment's brightness.
constexpr float bounce_limit = 8;

V3f lane_total(const Triples& lanes) {
  V3f total(0);
  for (int lane = 0; lane < packet_size; ++lane) total += triple_at(lanes, lane);
  return total;
}

}  // namespace

float PixelSums::limit() const {
  return bounce_limit * shot_.environment.brightness() + 1e-20F;
}

void PixelSums::HoledSums::operator+=(const HoledSums& more) {
  const auto add = [](Scalars& sums, const Scalars& values) {
    std::ranges::transform(sums, values, sums.begin(), std::plus());
  };
  for (int c = 0; c < 3; ++c) {
    add(mesh[c], more.mesh[c]);
    add(ground[c], more.ground[c]);
    add(unshadowed[c], more.unshadowed[c]);
  }
  add(mesh_count, more.mesh_count);
  add(ground_count, more.ground_count);
}

// Each lane is summed by itself first, so that a frame's sum is in the same order whichever frames are beside it.
void PixelSums::add_holed(const std::function<const PathPacket&(LaneSet, const LaneFrames&)>& trace, int count,
                          const FrameBatch& batch, int frame_count) {
  LaneFrames left{};
  left.fill(static_cast<FrameSet>(lane_bit(frame_count) - 1));
  const PathPacket* paths = &trace(lane_bit(count) - 1, left);
  add_fixed_paths(*paths, limit(), false, by_path_, unshadowed_);
  count_ += count;
  ground_count_ += std::popcount(paths->on_ground & ~paths->touching);
  is_in_outline_ = is_in_outline_ || paths->in_outline != 0;
  const LaneSet touching = paths->touching;
  if (touching == 0) return;

  std::array<HoledSums, packet_size> by_lane;
  for (LaneSet lanes = touching;; paths = &trace(lanes, left)) {
    for_each_lane(lanes, [&](int lane) {
      HoledSums& sums = by_lane[lane];
      const bool is_on_mesh = has_lane(paths->on_mesh, lane);
      if (is_on_mesh || has_lane(paths->on_ground, lane)) {
        add_holed_path(*paths, lane, batch, limit(), is_on_mesh ? sums.mesh : sums.ground);
        const Vertices& first = paths->depths.front();
        for_each_lane(paths->frames[lane], [&](int frame) {
          (is_on_mesh ? sums.mesh_count : sums.ground_count)[frame] = 1;
          if (!is_on_mesh)
            set_triple(sums.unshadowed, frame, triple_at(first.light, lane) + triple_at(first.sky, lane));
        });
      }
      left[lane] &= ~paths->frames[lane];
      if (left[lane] == 0) lanes &= ~lane_bit(lane);
    });
    if (lanes == 0) break;
  }
  for_each_lane(touching, [&](int lane) { holed_ += by_lane[lane]; });
}

void PixelSums::add(const PathPacket& paths, int count, const FrameBatch* batch) {
  add_fixed_paths(paths, limit(), shot_.has_passes, by_path_, unshadowed_);
  if (batch != nullptr) add_glancing_paths(paths, *batch, limit(), shot_.has_passes, by_frame_);
  for_each_lane(paths.filtered & ~(paths.on_mesh | paths.on_ground),
                [&](int lane) { filtered_ += V3f(1) - triple_at(paths.filter, lane); });
  for_each_lane(shot_.has_passes ? paths.on_mesh : 0, [&](int lane) {
    const auto seen = std::ranges::find(parts_, paths.parts[lane], &PartCount::part);
    ++(seen == parts_.end() ? parts_.emplace_back(PartCount{paths.parts[lane], 0}) : *seen).paths;
  });
  count_ += count;
  mesh_count_ += std::popcount(paths.on_mesh);
  ground_count_ += std::popcount(paths.on_ground);
}

void PixelSums::resolve(std::span<PixelLight> frames) const {
  // A little open ground on both sides steadies the ratio where few paths saw the ground.
  const V3f prior = shot_.environment.white() * 0.1F + V3f(1e-20F);
  const V3f mesh = lane_total(by_path_.mesh);
  const V3f specular = shot_.has_passes ? lane_total(by_path_.specular) : V3f(0);
  const V3f ground = lane_total(by_path_.ground) + prior;
  const V3f unshadowed = lane_total(unshadowed_) + prior;
  const float gain = std::exp2(static_cast<float>(shot_.options.film.exposure_stops)) / count_;
  for (int frame = 0; frame < static_cast<int>(frames.size()); ++frame) {
    const float on_mesh = mesh_count_ + holed_.mesh_count[frame];
    const float on_ground = ground_count_ + holed_.ground_count[frame];
    const V3f lit = (ground + triple_at(by_frame_.ground, frame) + triple_at(holed_.ground, frame)) /
                    (unshadowed + triple_at(holed_.unshadowed, frame));
    const V3f behind = V3f(count_ - on_mesh - on_ground) - filtered_ + lit * on_ground;
    const V3f colour =
        (mesh + triple_at(by_frame_.mesh, frame) + triple_at(holed_.mesh, frame) + backdrop_ * behind) * gain;
    const float shaded = on_ground * saturate(luminance(V3f(1) - lit));
    const float covered = on_mesh + std::max(luminance(filtered_), 0.0F) + shaded;
    frames[frame] = {{std::max(colour.x, 0.0F), std::max(colour.y, 0.0F), std::max(colour.z, 0.0F),
                      shot_.options.light.transparent ? covered / count_ : 1},
                     (specular + triple_at(by_frame_.specular, frame)) * gain,
                     shaded / count_};
  }
}

}  // namespace patina
