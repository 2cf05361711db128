#include "ground_lattice.h"

#include "path_tracer.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

constexpr int square_pixels = 4;

/// The share of the light that a shadow has taken when it gets the most paths.
constexpr float noisiest_shadow = 0.35F;

/// The most that the light may bend from square to square, at 64 samples, and further for each unit of its noise. A
/// pixel's error is a sixth of the bend.
constexpr float smooth_bend = 0.05F;
constexpr float bend_by_noise = 4;

/// Fewer paths would miss thin things.
constexpr int least_square_samples = 64;

void add_difference(PixelLight& light, const PixelLight& from, const PixelLight& to, float weight) {
  light.colour += (to.colour - from.colour) * weight;
  light.shadow += (to.shadow - from.shadow) * weight;
}

}  // namespace

GroundLattice::GroundLattice(const Shot& shot, const ShadingCache& shading, const FrameBatch* batch, int frame_count,
                             int shadow_effort)
    : pixels_(shot.size),
      squares_{(pixels_.width + square_pixels - 1) / square_pixels,
               (pixels_.height + square_pixels - 1) / square_pixels},
      frame_count_(frame_count) {
  Shot coarse = shot;
  coarse.size = squares_;
  const int count = std::max(shot.options.samples.value_or(0), least_square_samples);
  Levels levels(static_cast<std::size_t>(squares_.width) * squares_.height);
  lights_.resize(levels.size() * frame_count_);
  const auto trace_row = [&](int y) {
    PathTracer tracer(coarse, shading, batch);
    for (int x = 0; x < squares_.width; ++x) {
      PixelSums sums(coarse, x, y, V3f(1));
      const auto trace_to = [&](int paths) {
        while (!sums.shows_mesh() && sums.count() < paths)
          sums.trace(tracer, sums.count() + packet_size, shadow_effort * count + packet_size);
      };
      trace_to(count);
      trace_to(static_cast<int>(count * mix(1.0F, static_cast<float>(shadow_effort),
                                            saturate((1 - sums.steady_light()) / noisiest_shadow))) -
               packet_size / 2);
      if (sums.shows_mesh()) continue;
      const std::size_t square = static_cast<std::size_t>(y) * squares_.width + x;
      const float light = sums.steady_light();
      levels[square] = {light, 0.55F * std::sqrt(saturate(light) * saturate(1 - light) / sums.count())};
      sums.resolve(std::span(lights_).subspan(square * frame_count_, frame_count_));
    }
  };
  parallel_for(squares_.height, trace_row, 1);
  find_smooth(levels, smooth_bend * std::sqrt(static_cast<float>(least_square_samples) / count));
  even_out(levels);
}

/// Beside the mesh and at the picture's edge, the light must be nearly even.
void GroundLattice::find_smooth(const Levels& levels, float tolerance) {
  are_smooth_.resize(levels.size());
  for (std::size_t square = 0; square < levels.size(); ++square) {
    if (!levels[square]) continue;
    const Imath::V2i place(square % squares_.width, square / squares_.width);
    const auto rise_to = [&](int across, int down) {
      const int x = std::clamp(place.x + across, 0, squares_.width - 1);
      const int y = std::clamp(place.y + down, 0, squares_.height - 1);
      return levels[static_cast<std::size_t>(y) * squares_.width + x].value_or(*levels[square]).light -
             levels[square]->light;
    };
    const float bend = std::max(std::abs(rise_to(-1, 0) + rise_to(1, 0)), std::abs(rise_to(0, -1) + rise_to(0, 1)));
    are_smooth_[square] = bend < tolerance + bend_by_noise * levels[square]->noise;
  }
}

/// Noise as coarse as the squares would show as mottle. Each moves to the mean round it, by at most twice its noise.
void GroundLattice::even_out(const Levels& levels) {
  const std::vector<PixelLight> traced = lights_;
  const auto width = static_cast<std::size_t>(squares_.width);
  for (std::size_t square = width; square + width < levels.size(); ++square) {
    if (!levels[square] || square % width == 0 || square % width == width - 1) continue;
    const auto for_each_beside = [&](const auto& visit) {
      for (std::size_t i = 0; i < 9; ++i) {
        const std::size_t other = square - width - 1 + i / 3 * width + i % 3;
        // In pairs, so that a slope stays as it is.
        if (levels[other] && levels[2 * square - other]) visit(other, i % 2 == 0 ? 1.0F / 16 : 1.0F / 8);
      }
    };
    float change = 0;
    for_each_beside(
        [&](std::size_t other, float weight) { change += weight * (levels[other]->light - levels[square]->light); });
    const float share = std::min(2 * levels[square]->noise / (std::abs(change) + 1e-9F), 1.0F);
    for_each_beside([&](std::size_t other, float weight) {
      for (std::size_t frame = 0; frame < frame_count_; ++frame) {
        const std::size_t own = square * frame_count_ + frame;
        add_difference(lights_[own], traced[own], traced[other * frame_count_ + frame], share * weight);
      }
    });
  }
}

std::array<GroundLattice::Corner, 4> GroundLattice::corners_of(int x, int y) const {
  const V2f place(std::clamp((x + 0.5F) * squares_.width / pixels_.width - 0.5F, 0.0F, squares_.width - 1.0F),
                  std::clamp((y + 0.5F) * squares_.height / pixels_.height - 0.5F, 0.0F, squares_.height - 1.0F));
  const Imath::V2i first(place);
  const V2f t = place - V2f(first);
  const std::size_t square = static_cast<std::size_t>(first.y) * squares_.width + first.x;
  const std::size_t right = t.x > 0 ? 1 : 0;
  const std::size_t below = t.y > 0 ? squares_.width : 0;
  return {{{square, (1 - t.x) * (1 - t.y)},
           {square + right, t.x * (1 - t.y)},
           {square + below, (1 - t.x) * t.y},
           {square + below + right, t.x * t.y}}};
}

bool GroundLattice::serves(int x, int y) const {
  return std::ranges::all_of(corners_of(x, y), [&](const Corner& corner) { return are_smooth_[corner.square] != 0; });
}

void GroundLattice::resolve(int x, int y, const V3f& backdrop, std::span<PixelLight> frames) const {
  const std::array<Corner, 4> corners = corners_of(x, y);
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    // From one corner, so that even light stays exactly as it is.
    const PixelLight& first = lights_[corners[0].square * frame_count_ + frame];
    PixelLight& light = frames[frame] = first;
    for (const auto& [square, weight] : std::span(corners).subspan(1)) {
      add_difference(light, first, lights_[square * frame_count_ + frame], weight);
    }
    light.colour *= V4f(backdrop.x, backdrop.y, backdrop.z, 1);
  }
}

}  // namespace patina
