// A photograph holds light as well as colour. So it is compared with a picture of ours, and not with base colours.
#include <Imath/ImathBox.h>

#include "target.h"

namespace patina {
namespace {

constexpr PixelSize trial_size{72, 72};
/// With fewer, noise would pass for pattern.
constexpr int trial_samples = 32;
/// An outline's pixels are part backdrop, and shadows on the ground are never this opaque.
constexpr float least_alpha = 0.95F;
constexpr std::size_t least_pixels = 64;
constexpr int contrast_sizes = 4;

V3f linear_colour(const V4f& pixel) {
  return {linear_from_srgb(pixel.x), linear_from_srgb(pixel.y), linear_from_srgb(pixel.z)};
}

/// Halves an image of L*a*b* and weights. Returns the root mean square of the detail that this loses.
double halve(Image& image) {
  Image half((image.width + 1) / 2, (image.height + 1) / 2, 4);
  double lost = 0;
  double weight = 1e-9;
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const float* fine = image.at(x, y);
      float* mean = half.at(x / 2, y / 2);
      if (fine[3] == 0) continue;
      const float share = fine[3] / (mean[3] + fine[3]);
      for (int c = 0; c < 3; ++c) {
        lost += mean[3] * share * square(fine[c] - mean[c]);
        mean[c] = mix(mean[c], fine[c], share);
      }
      mean[3] += fine[3];
      weight += fine[3];
    }
  }
  image = std::move(half);
  return std::sqrt(lost / weight);
}

ColourSample colours_of_object(const Image& cut_out) {
  ColourSample sample;
  Image lab(cut_out.width, cut_out.height, 4);
  for (int y = 0; y < cut_out.height; ++y) {
    for (int x = 0; x < cut_out.width; ++x) {
      const V4f pixel = cut_out.rgba(x, y);
      if (pixel.w < least_alpha) continue;
      const Lab colour = sample.colours.emplace_back(lab_from_rgb(linear_colour(pixel)));
      std::ranges::copy(std::array{colour.l, colour.a, colour.b, 1.0F}, lab.at(x, y));
    }
  }
  for (int size = 0; size < contrast_sizes; ++size) sample.contrasts.push_back(halve(lab));
  return sample;
}

/// Each channel's median.
V3f median_colour(const Image& cut_out) {
  V4f median(0);
  for (int c = 0; c < 3; ++c) {
    std::vector<float> values;
    for (std::size_t i = 0; i < cut_out.values.size(); i += 4) {
      if (cut_out.values[i + 3] >= least_alpha) values.push_back(cut_out.values[i + c]);
    }
    std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
    median[c] = values[values.size() / 2];
  }
  return linear_colour(median);
}

/// The pixels that the object takes, with the end excluded.
Imath::Box2i bounds_of_object(const Image& cut_out) {
  Imath::Box2i bounds;
  for (int y = 0; y < cut_out.height; ++y) {
    for (int x = 0; x < cut_out.width; ++x) {
      if (cut_out.rgba(x, y).w > 0.5F) bounds.extendBy(Imath::Box2i({x, y}, {x + 1, y + 1}));
    }
  }
  return bounds;
}

}  // namespace

Image read_cut_out(const std::filesystem::path& photograph, const std::optional<std::filesystem::path>& mask,
                   Journal& journal) {
  const Image colours = linear_colours(read_photograph(photograph, journal));
  const Image outline = mask ? read_photograph(*mask, journal) : Image(1, 1, 1, 1);
  if (mask && std::abs(std::log(1.0 * outline.width * colours.height / outline.height / colours.width)) > 0.02) {
    fail("{}: it is {}x{}, and the photograph is {}x{}; a mask needs the same shape", mask->string(), outline.width,
         outline.height, colours.width, colours.height);
  }
  Image cut_out(colours.width, colours.height, 4);
  std::size_t inside = 0;
  for (int y = 0; y < cut_out.height; ++y) {
    for (int x = 0; x < cut_out.width; ++x) {
      const V4f colour = colours.rgba(x, y);
      const V4f cover =
          sample_bilinear(outline, {(x + 0.5F) / cut_out.width, 1 - (y + 0.5F) / cut_out.height}, TextureWrap::clamp);
      float* out = cut_out.at(x, y);
      for (int c = 0; c < 3; ++c) out[c] = srgb_from_linear(saturate(colour[c]));
      out[3] = colour.w >= least_alpha && std::max({cover.x, cover.y, cover.z}) * cover.w > 0.5F ? 1 : 0;
      inside += static_cast<std::size_t>(out[3]);
    }
  }
  if (inside < least_pixels) {
    fail("{}: there is nothing to match, as the object has {} pixels; it is where the alpha and the mask are white",
         mask.value_or(photograph).string(), inside);
  }
  if (inside == cut_out.pixel_count() && !mask) {
    journal.warn(fmt::format("{}: all of it counts as the object; if it has a background, give --reference-mask",
                             photograph.string()));
  }
  return cut_out;
}

Image fitted_within(const Image& cut_out, PixelSize size) {
  const Imath::Box2i bounds = bounds_of_object(cut_out);
  const V2f extent(bounds.size());
  const float step = 1.15F * std::max(extent.x / size.width, extent.y / size.height);
  const V2f corner = V2f(bounds.min) + (extent - V2f(size.width, size.height) * step) / 2;
  const int taps = static_cast<int>(std::ceil(step));
  Image fitted(size.width, size.height, 4);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      V4f sum(0);
      for (int tap = 0; tap < taps * taps; ++tap) {
        const Imath::V2i cell(tap % taps, tap / taps);
        const V2f at = corner + (V2f(x, y) + (V2f(cell) + V2f(0.5F)) / taps) * step;
        if (at.x < 0 || at.y < 0 || at.x >= cut_out.width || at.y >= cut_out.height) continue;
        const V4f pixel = cut_out.rgba(static_cast<int>(at.x), static_cast<int>(at.y));
        sum += V4f(linear_from_srgb(pixel.x), linear_from_srgb(pixel.y), linear_from_srgb(pixel.z), 1) * pixel.w;
      }
      for (int c = 0; c < 3 && sum.w > 0; ++c) fitted.at(x, y)[c] = srgb_from_linear(sum[c] / sum.w);
      fitted.at(x, y)[3] = sum.w / static_cast<float>(taps * taps);
    }
  }
  return fitted;
}

Target photograph_target(const Image& cut_out, const Mesh& mesh, const SurfaceMap& working, RenderOptions options,
                         Journal& journal) {
  options.size = trial_size;
  options.samples = trial_samples;
  options.light.transparent = true;
  const auto renderer = std::make_shared<const Renderer>(mesh, working, options, WithPasses::no, journal);
  // At the size of our picture, so that as much fine contrast has averaged out of both. Scattered pixels would vanish.
  ColourSample reference = colours_of_object(fitted_within(cut_out, trial_size));
  if (reference.colours.size() < least_pixels) reference = colours_of_object(cut_out);
  return {std::move(reference),
          [renderer, film = options.film](const ThicknessMap& layers) {
            // A frame costs less than a still, which would be displaced and shaded more finely.
            ColourSample sample;
            renderer->sequence(
                std::array{0}, [&](int /*frame*/) { return layers; },
                [&](int /*frame*/, const Picture& picture) { sample = colours_of_object(develop(picture, film)); },
                SequenceKind::variations);
            if (sample.colours.empty()) fail("the camera sees too little of the model to compare it with a photograph");
            return sample;
          },
          median_colour(cut_out)};
}

}  // namespace patina
