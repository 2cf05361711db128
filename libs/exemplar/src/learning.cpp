#include "patina/exemplar/learning.h"

#include <utility>

#include "colour_ends.h"
#include "patina/core/error.h"
#include "patina/core/text.h"
#include "patina/picture/image_files.h"
#include "slopes.h"

namespace patina {
namespace {

using ExemplarPixels = PixelGrid<ExemplarPixel>;

FloatGrid channel_grid(const Image& image, int channel, int width, int height) {
  const int own = image.channels < 3 ? 0 : channel;
  return resampled(grid_of(image.width, image.height, [&](int x, int y) { return image.at(x, y)[own]; }), width,
                   height);
}

/// Sets a channel of each pixel from a value between 0 and 1.
template <class Value>
void fill_channel(ExemplarPixels& pixels, int channel, const Value& value_at) {
  for_each_pixel(pixels.width, pixels.height,
                 [&](int x, int y) { pixels(x, y)[channel] = nearest_byte(255 * value_at(x, y)); });
}

void check_picture(const Image& colour) {
  if (std::min(colour.width, colour.height) < smallest_exemplar) {
    fail("the picture is only {} x {} pixels; an exemplar needs at least {} a side", colour.width, colour.height,
         smallest_exemplar);
  }
  if (std::max(colour.width, colour.height) > 16 * std::min(colour.width, colour.height))
    fail("the picture is a strip of {} x {} pixels; crop it to at most 16 times its width", colour.width,
         colour.height);
  if (colour.channels % 2 == 1) return;
  std::size_t clear = 0;
  for (std::size_t pixel = 1; pixel <= colour.pixel_count(); ++pixel)
    clear += colour.values[pixel * colour.channels - 1] < 0.02F ? 1 : 0;
  if (clear > colour.pixel_count() / 20)
    fail("{}% of the picture is transparent; crop it to the weathered surface", 100 * clear / colour.pixel_count());
}

ExemplarPixels colour_pixels(Image stored) {
  const Image colour = linear_colours(std::move(stored));
  const double scale = std::min(1.0, static_cast<double>(largest_exemplar) / std::max(colour.width, colour.height));
  ExemplarPixels pixels(static_cast<int>(std::lround(colour.width * scale)),
                        static_cast<int>(std::lround(colour.height * scale)));
  for (int c = 0; c < 3; ++c) {
    const FloatGrid values = channel_grid(colour, c, pixels.width, pixels.height);
    fill_channel(pixels, c, [&](int x, int y) { return std::sqrt(std::max(values(x, y), 0.0F)); });
  }
  return pixels;
}

/// With no maps, a weathered surface is the rougher, and none of it is metal.
void learn_finish(const ExemplarImages& images, Exemplar& exemplar) {
  ExemplarPixels& pixels = exemplar.pixels;
  if (images.roughness) {
    fill_channel(pixels, ExemplarPixel::roughness, channel_grid(*images.roughness, 0, pixels.width, pixels.height));
  } else {
    const float sound = exemplar.has_sound_end ? 0.55F : 0.75F;
    fill_channel(pixels, ExemplarPixel::roughness,
                 [&](int x, int y) { return mix(sound, 0.88F, pixels(x, y).cover()); });
  }
  if (images.metalness)
    fill_channel(pixels, ExemplarPixel::metalness, channel_grid(*images.metalness, 0, pixels.width, pixels.height));
}

/// The rises to the right and downward.
using SlopeGrids = std::array<FloatGrid, 2>;

SlopeGrids slopes_of_normals(const Image& normals, bool is_green_down, int width, int height) {
  SlopeGrids slopes{channel_grid(normals, 0, width, height), channel_grid(normals, 1, width, height)};
  for_each_pixel(width, height, [&](int x, int y) {
    const V2f tilt = V2f(slopes[0](x, y), slopes[1](x, y)) * 2 - V2f(1);
    const float up = std::sqrt(std::max(1 - tilt.length2(), 0.2F));
    slopes[0](x, y) = -tilt.x / up;
    slopes[1](x, y) = (is_green_down ? -tilt.y : tilt.y) / up;
  });
  if (is_down_reversed(slopes[0], slopes[1]))
    std::ranges::transform(slopes[1].values, slopes[1].values.begin(), std::negate());
  return slopes;
}

/// Heights come with no unit, so their slopes get the deviation that is usual in scans.
SlopeGrids slopes_of_heights(const FloatGrid& heights) {
  constexpr float usual_slope = 0.09F;
  const int width = heights.width;
  const int height = heights.height;
  SlopeGrids slopes{
      grid_of(width, height,
              [&](int x, int y) { return heights(std::min(x + 1, width - 1), y) - heights(std::max(x - 1, 0), y); }),
      grid_of(width, height,
              [&](int x, int y) { return heights(x, std::min(y + 1, height - 1)) - heights(x, std::max(y - 1, 0)); })};
  const float scale = 2 * usual_slope / (moments_of(slopes[0]).deviation + moments_of(slopes[1]).deviation + 1e-4F);
  for (FloatGrid& grid : slopes) {
    for (float& slope : grid.values) slope *= scale;
  }
  return slopes;
}

/// For a photograph alone: a coat stands over its wounds, and in those the pale grains over the dark.
FloatGrid guessed_heights(const ExemplarPixels& pixels) {
  const FloatGrid light =
      grid_of(pixels.width, pixels.height, [&](int x, int y) { return opponent_colour(pixels(x, y)).x; });
  const FloatGrid around = box_blurred(light, 2);
  return grid_of(pixels.width, pixels.height, [&](int x, int y) {
    const float wound = smoothstep(0.4F, 0.9F, pixels(x, y).cover());
    return (0.2F + wound) * 6 * (light(x, y) - around(x, y)) / (around(x, y) + 3) - wound;
  });
}

/// Whether the last column, or row, runs on into the first as smoothly as others run into their neighbours.
bool tiles_along(const ExemplarPixels& pixels, int axis) {
  const auto step_into = [&](int line) {
    // Differences are summed over short runs, in which grain cancels and a seam does not.
    float sum = 0;
    V3f run(0);
    for (int along = 1; along < (axis == 0 ? pixels.height : pixels.width); ++along) {
      const auto at = [&](int across) {
        return axis == 0 ? pixels.wrapped(across, along) : pixels.wrapped(along, across);
      };
      run += opponent_colour(at(line)) - opponent_colour(at(line - 1));
      if (along % 16 == 0) sum += std::exchange(run, V3f(0)).length();
    }
    return sum;
  };
  // JPEG's blocks start at every eighth line, and at the first.
  return step_into(0) <= 2.5F * std::max({step_into(1), step_into(-1), step_into(8), step_into(16)});
}

/// Lays the picture's last eighth over its first. The more weathered wins, so the seam follows the marks' outlines.
void make_tile_along(int axis, ExemplarPixels& pixels, SlopeGrids& slopes) {
  Imath::V2i size(pixels.width, pixels.height);
  const int overlap = size[axis] / 8;
  size[axis] -= overlap;
  const Imath::V2i shift = axis == 0 ? Imath::V2i(size.x, 0) : Imath::V2i(0, size.y);
  ExemplarPixels tile(size.x, size.y);
  SlopeGrids tile_slopes{FloatGrid(size.x, size.y), FloatGrid(size.x, size.y)};
  for_each_pixel(size.x, size.y, [&](int x, int y) {
    const int depth = axis == 0 ? x : y;
    const Imath::V2i other = depth < overlap ? Imath::V2i(x, y) + shift : Imath::V2i(x, y);
    const ExemplarPixel& first = pixels(x, y);
    const ExemplarPixel& last = pixels(other.x, other.y);
    const float lead = last.cover() - first.cover();
    const float softness = mix(0.5F, 0.06F, std::abs(lead));
    const float share = smoothstep(-softness, softness, 1 - 2.0F * depth / overlap + 0.85F * lead);
    for (int c = 0; c < ExemplarPixel::channel_count; ++c)
      tile(x, y)[c] = nearest_byte(mix<float>(first[c], last[c], share));
    for (int i = 0; i < 2; ++i) tile_slopes[i](x, y) = mix(slopes[i](x, y), slopes[i](other.x, other.y), share);
  });
  pixels = std::move(tile);
  slopes = std::move(tile_slopes);
}

void store_heights(const FloatGrid& heights, Exemplar& exemplar) {
  const GridMoments moments = moments_of(heights);
  exemplar.height_step = moments.deviation / 24;
  fill_channel(exemplar.pixels, ExemplarPixel::height,
               [&](int x, int y) { return (128 + (heights(x, y) - moments.mean) / exemplar.height_step) / 255; });
}

}  // namespace

void parse_value(std::string_view text, SoundEnd& value) {
  const std::vector<std::string> words{"auto", "light", "dark", "none"};
  const auto word = std::ranges::find(words, lower_case(trim(text)));
  value.kind = static_cast<SoundEnd::Kind>(word - words.begin());
  if (word != words.end()) return;
  if (text.find_first_of("#,") == std::string_view::npos)
    fail("'{}' is not an end; give auto, light, dark, none, or a colour such as \"#7fb09a\"", text);
  parse_value(text, value.colour);
}

ExemplarImages read_exemplar_images(const TextureSet& set, Journal& journal) {
  ExemplarImages images{set.is_albedo ? read_image(set.colour, journal) : read_photograph(set.colour, journal),
                        set.is_albedo};
  images.is_green_down = set.is_green_down;
  std::pair<std::filesystem::path, Image> last;
  const auto read = [&](const std::filesystem::path& file) -> Image& {
    if (file != last.first) last = {file, read_image(file, journal)};
    const Image& map = last.second;
    if (std::abs(1.0 * map.width * images.colour.height / map.height / images.colour.width - 1) > 0.02) {
      fail("{}: this map is {} x {}, and not of the shape of {}, which is {} x {}", file.string(), map.width,
           map.height, set.colour.filename().string(), images.colour.width, images.colour.height);
    }
    return last.second;
  };
  const auto read_channel = [&](const std::optional<TextureChannel>& source) -> std::optional<Image> {
    if (!source) return std::nullopt;
    const Image& map = read(source->file);
    Image grey(map.width, map.height, 1);
    for_each_pixel(map.width, map.height, [&](int x, int y) {
      const float value = map.at(x, y)[map.channels < 3 ? 0 : source->channel];
      *grey.at(x, y) = source->is_inverted ? 1 - value : value;
    });
    return grey;
  };
  images.roughness = read_channel(set.roughness);
  images.metalness = read_channel(set.metalness);
  if (set.normal) {
    images.normal = std::move(read(*set.normal));
  } else {
    images.height = read_channel(set.height);
  }
  return images;
}

LearntExemplar learn_exemplar(ExemplarImages images, const SoundEnd& sound, Weathering weathering) {
  check_picture(images.colour);
  LearntExemplar learnt{{colour_pixels(std::move(images.colour))}};
  ExemplarPixels& pixels = learnt.exemplar.pixels;
  learnt.exemplar.pixels_across = static_cast<float>(pixels.width);
  if (!images.is_albedo) even_light(pixels);
  learn_tones(learnt, sound, weathering);
  learn_finish(images, learnt.exemplar);

  SlopeGrids slopes =
      images.normal ? slopes_of_normals(*images.normal, images.is_green_down, pixels.width, pixels.height)
                    : slopes_of_heights(images.height ? channel_grid(*images.height, 0, pixels.width, pixels.height)
                                                      : guessed_heights(pixels));
  for (const int axis : {0, 1}) {
    if (!tiles_along(pixels, axis)) make_tile_along(axis, pixels, slopes);
  }
  store_heights(integrated_slopes(slopes[0], slopes[1]), learnt.exemplar);
  return learnt;
}

}  // namespace patina
