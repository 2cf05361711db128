// The ground is a shadow catcher: a pixel of it is the backdrop, times the light that the ground gets over the light
// that the same directions would have brought with no mesh there. So it has no horizon, and the noise of the two
// cancels wherever nothing is in the way (Heitz, Hill and McGuire 2018).
#include "exposure.h"

#include <atomic>

#include "backdrop.h"
#include "path_tracer.h"
#include "patina/core/parallel.h"
#include "radiance.h"

namespace patina {
namespace {

constexpr int tile_pixels = 16;
/// The most that one path's bounced light may add, in whites.
constexpr float bounce_limit = 8;

/// A pixel's paths.
struct PixelSums {
  RadianceSums by_path;
  RadianceSums by_frame;
  Triples unshadowed{};
  int mesh_count = 0;
  int ground_count = 0;
};

V3f lane_total(const Triples& lanes) {
  V3f total(0);
  for (int lane = 0; lane < packet_size; ++lane) total += triple_at(lanes, lane);
  return total;
}

void finish_pixel(const Shot& shot, const PixelSums& sums, int x, int y, std::vector<Image>& images) {
  const LightOptions& light = shot.options.light;
  const auto samples = static_cast<float>(shot.options.samples);
  const V3f backdrop = light.transparent ? V3f(0) : backdrop_at(shot, x, y);
  // A little open ground on both sides steadies the ratio where few paths saw the ground.
  const V3f prior = shot.environment.white() * 0.1F + V3f(1e-20F);
  const V3f mesh = lane_total(sums.by_path.mesh);
  const V3f ground = lane_total(sums.by_path.ground) + prior;
  const V3f unshadowed = lane_total(sums.unshadowed) + prior;
  const float gain = std::exp2(static_cast<float>(shot.options.film.exposure_stops)) / samples;
  for (int frame = 0; frame < static_cast<int>(images.size()); ++frame) {
    const V3f lit = (ground + triple_at(sums.by_frame.ground, frame)) / unshadowed;
    const V3f behind = V3f(samples - sums.mesh_count - sums.ground_count) + lit * sums.ground_count;
    const V3f colour = (mesh + triple_at(sums.by_frame.mesh, frame) + backdrop * behind) * gain;
    float* pixel = images[frame].at(x, y);
    for (int c = 0; c < 3; ++c) pixel[c] = std::max(colour[c], 0.0F);
    const float shadow = saturate(luminance(V3f(1) - lit));
    pixel[3] = light.transparent ? (sums.mesh_count + sums.ground_count * shadow) / samples : 1;
  }
}

/// With no batch, it is a still.
std::vector<Image> expose(const Shot& shot, const Skin& skin, const FrameBatch* batch, int frames,
                          const Progress& progress) {
  const auto [width, height] = shot.size;
  const int samples = shot.options.samples;
  const float limit = bounce_limit * luminance(shot.environment.white()) + 1e-20F;
  std::vector<Image> images(frames, Image(width, height, 4));

  const auto expose_pixel = [&](PathTracer& tracer, int x, int y) {
    PixelSums sums;
    for (int first = 0; first < samples; first += packet_size) {
      const PacketSamples numbers(shot.options.noise_seed, x, y, first, samples);
      const PathPacket& packet = tracer.trace(x, y, numbers, std::min(packet_size, samples - first));
      add_fixed_paths(packet, limit, sums.by_path, sums.unshadowed);
      if (batch != nullptr) add_glancing_paths(packet, *batch, limit, sums.by_frame);
      sums.mesh_count += std::popcount(packet.on_mesh);
      sums.ground_count += std::popcount(packet.on_ground);
    }
    finish_pixel(shot, sums, x, y, images);
  };

  const int columns = (width + tile_pixels - 1) / tile_pixels;
  const int tile_count = columns * ((height + tile_pixels - 1) / tile_pixels);
  std::atomic<int> done = 0;
  const auto expose_tile = [&](std::size_t tile) {
    PathTracer tracer(shot, skin, batch != nullptr ? Sampling::sequence : Sampling::still);
    const int left = static_cast<int>(tile) % columns * tile_pixels;
    const int top = static_cast<int>(tile) / columns * tile_pixels;
    for (int y = top; y < std::min(top + tile_pixels, shot.size.height); ++y) {
      for (int x = left; x < std::min(left + tile_pixels, shot.size.width); ++x) expose_pixel(tracer, x, y);
    }
    progress(static_cast<double>(++done) / tile_count);
  };
  parallel_for(tile_count, expose_tile, 1);
  return images;
}

}  // namespace

Image expose_still(const Shot& shot, const Skin& skin, const Progress& progress) {
  return std::move(expose(shot, skin, nullptr, 1, progress).front());
}

std::vector<Image> expose_frames(const Shot& shot, const Skin& bare, const FrameBatch& batch, int count,
                                 const Progress& progress) {
  return expose(shot, bare, &batch, count, progress);
}

}  // namespace patina
