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

void PixelSums::trace(PathTracer& tracer, int count, int most) {
  while (count_ < count) {
    const int lanes = std::min(packet_size, count - count_);
    add(tracer.trace(x_, y_, PacketSamples(shot_.noise_seed, x_, y_, count_, most), lane_bit(lanes) - 1), lanes,
        tracer.batch());
  }
}

void PixelSums::add(const PathPacket& paths, int count, const FrameBatch* batch) {
  const float limit = bounce_limit * shot_.environment.brightness() + 1e-20F;
  add_fixed_paths(paths, limit, shot_.has_passes, by_path_, unshadowed_);
  if (batch != nullptr) add_glancing_paths(paths, *batch, limit, shot_.has_passes, by_frame_);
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

V3f PixelSums::ground_light(const V3f& bounced) const {
  // A little open ground on both sides steadies the ratio where few paths saw the ground.
  const V3f prior = shot_.environment.white() * 0.1F + V3f(1e-20F);
  return ground_count_ == 0 ? V3f(1)
                            : (lane_total(by_path_.ground) + prior + bounced) / (lane_total(unshadowed_) + prior);
}

float PixelSums::steady_light() const {
  return 1 - (1 - luminance(ground_light(V3f(0)))) * ground_count_ / count_;
}

float PixelSums::half_over_whole() const {
  V3f half(0);
  for (int lane = 0; lane < packet_size / 2; ++lane) half += triple_at(by_path_.mesh, lane);
  return (2 * luminance(half) + 1e-20F) / (luminance(lane_total(by_path_.mesh)) + 1e-20F);
}

void PixelSums::resolve(std::span<PixelLight> frames) const {
  const V3f mesh = lane_total(by_path_.mesh);
  const V3f specular = shot_.has_passes ? lane_total(by_path_.specular) : V3f(0);
  const auto on_mesh = static_cast<float>(mesh_count_);
  const auto on_ground = static_cast<float>(ground_count_);
  const float gain = std::exp2(static_cast<float>(shot_.options.film.exposure_stops)) / count_;
  for (int frame = 0; frame < static_cast<int>(frames.size()); ++frame) {
    const V3f lit = ground_light(triple_at(by_frame_.ground, frame));
    const V3f behind = V3f(count_ - on_mesh - on_ground) - filtered_ + lit * on_ground;
    const V3f colour = (mesh + triple_at(by_frame_.mesh, frame) + backdrop_ * behind) * gain;
    const float shaded = on_ground * saturate(luminance(V3f(1) - lit));
    const float covered = on_mesh + std::max(luminance(filtered_), 0.0F) + shaded;
    frames[frame] = {{std::max(colour.x, 0.0F), std::max(colour.y, 0.0F), std::max(colour.z, 0.0F),
                      shot_.options.light.transparent ? covered / count_ : 1},
                     (specular + triple_at(by_frame_.specular, frame)) * gain,
                     shaded / count_};
  }
}

}  // namespace patina
