#include "integrator.h"

#include <atomic>
#include <utility>

#include "backdrop.h"
#include "ground_lattice.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

constexpr int tile_pixels = 16;
/// Pixels are judged for noise together, in squares of this side, because one pixel's estimate is itself noisy.
constexpr int block_pixels = 4;

/// Without --samples. In a sequence a pixel's paths must not depend on the frame, so only the mesh's outline decides.
constexpr int sequence_samples = 64;
constexpr int sequence_samples_on_mesh = 112;
constexpr int most_adaptive_samples = 256;
constexpr int most_frame_samples = 64;
constexpr int still_shadow_effort = 3;
constexpr int frame_shadow_effort = 1;

/// The noise to stop at, as a share of a screen's range. A model hides more than a smooth ground does.
constexpr float mesh_tolerance = 0.009F;
constexpr float ground_tolerance = 0.005F;
/// A frame with paths of its own may have this many times as much.
constexpr float frame_leniency = 2.0F;
/// Detail hides noise of up to this share of its own contrast (Ramasubramanian, Pattanaik and Greenberg 1999).
constexpr float masking = 0.45F;
constexpr float most_masked = 0.018F;

/// About as a screen shows it, over white if it is transparent.
float shown_brightness(const PixelSums& sums, float gain = 1) {
  PixelLight light{};
  sums.resolve({&light, 1});
  const V4f& colour = light.colour;
  const float brightness = gain * luminance({colour.x, colour.y, colour.z}) + 1 - colour.w;
  return std::sqrt(brightness / (1 + brightness));
}

V3f colour_at(const Image& backdrop, int x, int y) {
  return {backdrop.at(x, y)[0], backdrop.at(x, y)[1], backdrop.at(x, y)[2]};
}

void write_pixel(int x, int y, std::span<const PixelLight> lights, std::vector<Exposure::Frame>& frames) {
  for (std::size_t i = 0; i < frames.size(); ++i) {
    std::copy_n(&lights[i].colour.x, 4, frames[i].colour.at(x, y));
    if (frames[i].specular.values.empty()) continue;
    std::copy_n(&lights[i].specular.x, 3, frames[i].specular.at(x, y));
    *frames[i].shadow.at(x, y) = lights[i].shadow;
  }
}

/// Those of a square of pixels that need paths.
class PixelBlock {
 public:
  explicit PixelBlock(PathTracer& tracer) : tracer_(tracer) { pixels_.reserve(block_pixels * block_pixels); }

  void add(const Shot& shot, int x, int y, const V3f& backdrop) { pixels_.emplace_back(shot, x, y, backdrop); }
  bool empty() const { return pixels_.empty(); }

  /// Brings each pixel up to `count` paths, of the `most` that it may get.
  void trace(int count, int most) {
    for (Pixel& pixel : pixels_) pixel.sums.trace(tracer_, count, most);
  }

  void trace_for_sequence() {
    trace(sequence_samples, most_adaptive_samples);
    for (Pixel& pixel : pixels_) {
      if (pixel.sums.shows_mesh()) pixel.sums.trace(tracer_, sequence_samples_on_mesh, most_adaptive_samples);
    }
  }

  /// Doubles the paths until that hardly changes the pixels: the change is as large as the noise that is left.
  void trace_until_smooth(PictureUse use) {
    const int most = use == PictureUse::still ? most_adaptive_samples : most_frame_samples;
    for (int count = packet_size; count <= most; count *= 2) {
      trace(count, most_adaptive_samples);
      for (Pixel& pixel : pixels_) pixel.before = std::exchange(pixel.shown, shown_brightness(pixel.sums));
      // The first paths are compared with half of them. Off the mesh they can't be, but a flat block has no noise.
      if (count == packet_size) {
        const float mean = mean_shown();
        for (Pixel& pixel : pixels_)
          pixel.before = pixel.sums.is_filled() ? shown_brightness(pixel.sums, pixel.sums.half_over_whole()) : mean;
      }
      if (looks_smooth(use == PictureUse::still ? 1 : frame_leniency) &&
          (count > packet_size || pixels_.size() >= block_pixels))
        return;
    }
  }

  void write(std::vector<Exposure::Frame>& frames, std::optional<MatteMaker>& mattes) const {
    std::array<PixelLight, batch_size> lights{};
    for (const Pixel& pixel : pixels_) {
      pixel.sums.resolve(std::span(lights).first(frames.size()));
      write_pixel(pixel.x, pixel.y, lights, frames);
      if (mattes) mattes->set(pixel.x, pixel.y, pixel.sums.parts(), pixel.sums.count());
    }
  }

 private:
  struct Pixel {
    PixelSums sums;
    int x;
    int y;
    float shown = 0;
    float before = 0;  ///< with half the paths

    Pixel(const Shot& shot, int column, int row, const V3f& backdrop)
        : sums(shot, column, row, backdrop), x(column), y(row) {}
  };

  float mean_shown() const {
    float sum = 0;
    for (const Pixel& pixel : pixels_) sum += pixel.shown;
    return sum / static_cast<float>(pixels_.size());
  }

  /// The variance among the pixels, less that of their noise and that of an even slope, which hides nothing.
  float squared_contrast() const {
    const float mean = mean_shown();
    const V2f centre = V2f(pixels_.front().x + pixels_.back().x, pixels_.front().y + pixels_.back().y) / 2;
    float sum = 0;
    V2f moments(0);
    V2f spreads(1e-9F);
    for (const Pixel& pixel : pixels_) {
      const V2f offset = V2f(pixel.x, pixel.y) - centre;
      sum += square(pixel.shown - mean) - square(pixel.shown - pixel.before);
      moments += offset * (pixel.shown - mean);
      spreads += offset * offset;
    }
    sum -= moments.dot(moments / spreads);
    return std::max(sum / static_cast<float>(pixels_.size()), 0.0F);
  }

  bool looks_smooth(float leniency) const {
    // An outline is no detail: it has a smooth backdrop on one side.
    const bool is_on_mesh = std::ranges::all_of(pixels_, [](const Pixel& pixel) { return pixel.sums.shows_mesh(); });
    const float hidden = is_on_mesh ? std::min(square(masking) * squared_contrast(), square(most_masked)) : 0;
    float excess = 0;
    for (const Pixel& pixel : pixels_) {
      const float tolerance = pixel.sums.shows_mesh() ? mesh_tolerance : ground_tolerance;
      excess += square(pixel.shown - pixel.before) / (square(tolerance) + hidden) - square(leniency);
    }
    return excess < 0;
  }

  PathTracer& tracer_;
  std::vector<Pixel> pixels_;
};

/// With no batch there is one picture.
Exposure expose(const Shot& shot, const ShadingCache& shading, const FrameBatch* batch, int frame_count, PictureUse use,
                const Progress& progress) {
  const auto blank = [&](int channels) { return Image(shot.size.width, shot.size.height, channels); };
  std::vector frames(frame_count,
                     shot.has_passes ? Exposure::Frame{blank(4), blank(3), blank(1)} : Exposure::Frame{blank(4)});
  std::optional<MatteMaker> mattes;
  if (shot.has_passes) mattes.emplace(shot.model.mesh(), shot.size);
  const Image backdrop = paint_backdrop(shot);
  const GroundLattice lattice(shot, shading, batch, frame_count,
                              use == PictureUse::still || batch != nullptr ? still_shadow_effort : frame_shadow_effort);
  const int columns = (shot.size.width + tile_pixels - 1) / tile_pixels;
  const int tile_count = columns * ((shot.size.height + tile_pixels - 1) / tile_pixels);
  std::atomic<int> done = 0;
  const auto expose_block = [&](PathTracer& tracer, int left, int top) {
    PixelBlock block(tracer);
    std::array<PixelLight, batch_size> lights{};
    for (int y = top; y < std::min(top + block_pixels, shot.size.height); ++y) {
      for (int x = left; x < std::min(left + block_pixels, shot.size.width); ++x) {
        if (lattice.serves(x, y)) {
          lattice.resolve(x, y, colour_at(backdrop, x, y), std::span(lights).first(frames.size()));
          write_pixel(x, y, lights, frames);
        } else {
          block.add(shot, x, y, colour_at(backdrop, x, y));
        }
      }
    }
    if (block.empty()) return;
    if (const std::optional<int> samples = shot.options.samples) {
      block.trace(*samples, *samples);
    } else if (batch != nullptr) {
      block.trace_for_sequence();
    } else {
      block.trace_until_smooth(use);
    }
    block.write(frames, mattes);
  };
  const auto expose_tile = [&](int tile) {
    PathTracer tracer(shot, shading, batch);
    const int left = tile % columns * tile_pixels;
    const int top = tile / columns * tile_pixels;
    for (int y = top; y < std::min(top + tile_pixels, shot.size.height); y += block_pixels) {
      for (int x = left; x < std::min(left + tile_pixels, shot.size.width); x += block_pixels) {
        expose_block(tracer, x, y);
      }
    }
    progress(static_cast<double>(++done) / tile_count);
  };
  parallel_for(tile_count, expose_tile, 1);
  return {std::move(frames), mattes ? std::move(*mattes).mattes() : std::vector<Cryptomatte>()};
}

}  // namespace

Exposure integrate_alone(const Shot& shot, const ShadingCache& shading, PictureUse use, const Progress& progress) {
  return expose(shot, shading, nullptr, 1, use, progress);
}

Exposure integrate_frames(const Shot& shot, const ShadingCache& bare, const FrameBatch& batch, int count,
                          const Progress& progress) {
  return expose(shot, bare, &batch, count, PictureUse::frame, progress);
}

}  // namespace patina
