#include "stage_texels.h"

#include <numeric>

#include "grid_filters.h"
#include "patina/core/random.h"

namespace patina {
namespace {

using Ages = ExemplarAges;
using StagePixels = PixelGrid<ExemplarPixel>;

/// A pixel's spare byte holds the cover of its neighbourhood.
constexpr int near_cover = ExemplarPixel::channel_count;

/// One of a fixed series of shifts that lie far from each other (Roberts's R2 sequence). Every other is mirrored.
class ShiftedCopy {
 public:
  ShiftedCopy(int number, const StagePixels& pixels, const ExemplarPeriods& periods)
      : right_(periods.shift(0, std::fmod(0.3F + 0.7548777F * number, 1.0F), pixels.width)),
        down_(periods.shift(1, std::fmod(0.4F + 0.5698403F * number, 1.0F), pixels.height)),
        is_mirrored_(number % 2 == 0 && periods.allows_mirror()) {}

  template <class T>
  const T& at(const PixelGrid<T>& grid, int x, int y) const {
    return grid.wrapped(right_ + (is_mirrored_ ? -x : x), y + down_);
  }

 private:
  int right_;
  int down_;
  bool is_mirrored_;
};

/// Lays a copy over the pixels, by the share from 0 to 256 that `takes(own, copy)` gives.
template <class Takes>
void overlay(StagePixels& pixels, StagePixels& spare, const ShiftedCopy& copy, const Takes& takes) {
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    const ExemplarPixel own = pixels(x, y);
    const ExemplarPixel other = copy.at(pixels, x, y);
    const auto share = static_cast<std::uint16_t>(std::clamp(takes(own, other), 0, 256));
    ExemplarPixel mixed;
    for (int c = 0; c < 8; ++c)
      mixed[c] = static_cast<std::uint16_t>(own[c] * (256 - share) + other[c] * share + 128) >> 8;
    spare(x, y) = mixed;
  });
  std::swap(pixels, spare);
}

/// Copies bring only their fine relief, or each would stand at a level of its own. `swells` is the rest.
void store_look(const StagePixels& pixels, int field, const FloatGrid& swells, TexelGrid& texels) {
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    std::copy_n(pixels(x, y).bytes.begin(), 6, texels(x, y).begin() + field);
    texels(x, y)[field + ExemplarPixel::height] = nearest_byte(pixels(x, y)[ExemplarPixel::height] + swells(x, y));
  });
}

float mean_cover(const StagePixels& pixels) {
  constexpr std::size_t stride = 13;
  double sum = 0;
  for (std::size_t i = 0; i < pixels.values.size(); i += stride) sum += pixels.values[i].cover();
  return static_cast<float>(sum * stride / static_cast<double>(pixels.values.size()));
}

/// Even the soundest copies are stained a little, each to another degree. This takes out what their tones explain.
void remove_stains(StagePixels& pixels) {
  constexpr std::size_t stride = 13;
  V3d mean_colour(0);
  V3d products(0);
  V3d tones(0);  // the count, the sum and the sum of squares
  for (std::size_t i = 0; i < pixels.values.size(); i += stride) {
    const ExemplarPixel& pixel = pixels.values[i];
    const double tone = pixel[ExemplarPixel::tone];
    mean_colour += V3d(pixel[0], pixel[1], pixel[2]);
    products += V3d(pixel[0], pixel[1], pixel[2]) * tone;
    tones += V3d(1, tone, tone * tone);
  }
  const double mean_tone = tones.y / tones.x;
  const V3f slopes(0.8 * (products - mean_colour * mean_tone) / (tones.z - tones.y * mean_tone + tones.x));
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    ExemplarPixel& pixel = pixels(x, y);
    const float excess = pixel[ExemplarPixel::tone] - static_cast<float>(mean_tone);
    for (int c = 0; c < 3; ++c) pixel[c] = nearest_byte(pixel[c] - slopes[c] * excess);
  });
}

/// Each round doubles the number of copies from which a pixel can take a sounder one.
StagePixels sound_pixels(StagePixels pixels, const ExemplarPeriods& periods) {
  StagePixels spare(pixels.width, pixels.height);
  for (int round = 0; round < 6; ++round) {
    overlay(pixels, spare, ShiftedCopy(20 + round, pixels, periods),
            [](const ExemplarPixel& own, const ExemplarPixel& other) {
              return 5 * (own[near_cover] - other[near_cover] - 2);
            });
  }
  remove_stains(pixels);
  return pixels;
}

/// Takes the pixels to their oldest, and returns the number of stages. A pixel that is wholly weathered stays as it is.
int store_older_covers(StagePixels& pixels, const ExemplarPeriods& periods, TexelGrid& texels) {
  const auto takes = [](const ExemplarPixel& own, const ExemplarPixel& other) {
    constexpr int sound = static_cast<int>(ExemplarPixel::sound_tone);
    constexpr int weathered = static_cast<int>(ExemplarPixel::weathered_tone);
    const int tone = own[ExemplarPixel::tone];
    const int lead = other[ExemplarPixel::tone] - std::max(tone, sound + 6);
    return std::min(16 * lead, 12 * (weathered + 12 - tone));
  };
  StagePixels spare(pixels.width, pixels.height);
  int count = 1;
  int copies = 0;
  for (int stage = 0; stage < Ages::most_stages; ++stage) {
    if (const float cover = mean_cover(pixels); stage > 0 && cover < 0.97F) {
      for (int round = 0; round < (cover < 0.04F ? 2 : 1); ++round)
        overlay(pixels, spare, ShiftedCopy(copies++, pixels, periods), takes);
      ++count;
    }
    for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
      texels(x, y)[Ages::covers + stage] = nearest_byte(255 * pixels(x, y).cover());
    });
  }
  return count;
}

/// Gives the values a logistic distribution. In its long tails the first marks, and the last crumbs, are as crisp as
/// any.
void spread_tails(FloatGrid& order) {
  constexpr std::size_t bins = 512;
  const GridMoments moments = moments_of(order);
  const auto place_of = [&](float value) {
    return (bins - 1) * saturate(0.4F + (value - moments.mean) / (16 * moments.deviation));
  };
  std::array<float, bins + 1> below{};
  for (std::size_t i = 0; i < order.values.size(); i += 7)
    ++below[static_cast<std::size_t>(place_of(order.values[i])) + 1];
  std::partial_sum(below.begin(), below.end(), below.begin());
  const float total = below.back();
  for (float& rank : below) rank = 116 + order_deviation / 1.6F * std::log((rank + 1) / (total - rank + 1));
  for_each_pixel(order.width, order.height, [&](int x, int y) {
    const float place = place_of(order(x, y));
    const auto bin = static_cast<std::size_t>(place);
    order(x, y) = mix(below[bin], below[bin + 1], place - bin);
  });
}

/// A mark turns from its heart outward, and its front takes the outlines of other marks, so that it is as ragged as a
/// real one at any age.
FloatGrid turning_order(const StagePixels& pixels, const ExemplarPeriods& periods, int unit) {
  const int width = pixels.width;
  const int height = pixels.height;
  const FloatGrid tone = grid_of(width, height, [&](int x, int y) {
    const float beyond = pixels(x, y)[ExemplarPixel::tone] - ExemplarPixel::sound_tone;
    return pixels(x, y).cover() + beyond / (ExemplarPixel::weathered_tone - ExemplarPixel::sound_tone);
  });
  const FloatGrid near = smoothed(tone, 4 * unit);
  const FloatGrid far = smoothed(tone, 20 * unit);
  const FloatGrid crisp = grid_of(width, height, [&](int x, int y) { return tone(x, y) - 0.4F * far(x, y); });
  const float crisp_weight = 1 / moments_of(crisp).deviation;
  const float near_weight = 1 / moments_of(near).deviation;
  const float far_weight = 1 / moments_of(far).deviation;
  const ShiftedCopy first(0, pixels, periods);
  const ShiftedCopy second(1, pixels, periods);
  FloatGrid order = grid_of(width, height, [&](int x, int y) {
    return crisp_weight * (0.45F * crisp(x, y) + 0.7F * first.at(crisp, x, y) + 0.5F * second.at(crisp, x, y)) +
           near_weight * (0.3F * near(x, y) + 0.2F * first.at(near, x, y)) + far_weight * 0.15F * far(x, y);
  });
  spread_tails(order);
  return order;
}

/// How much more the tone changes across than downward: 1 with no streaks.
float streakiness(const StagePixels& pixels, int reach) {
  V2f change(1);
  for (int y = 0; y < pixels.height; y += 5) {
    for (int x = 0; x < pixels.width; x += 5) {
      const float cover = pixels(x, y).cover();
      change += V2f(std::abs(pixels.wrapped(x + reach, y).cover() - cover),
                    std::abs(pixels.wrapped(x, y + reach).cover() - cover));
    }
  }
  return change.x / change.y;
}

/// What turns early stains what lies below it, as far as the exemplar's own streaks suggest.
void store_orders(const FloatGrid& order, float tail_length, TexelGrid& texels) {
  const FloatGrid source = box_blurred(order, 1);
  std::vector<float> running(order.width);
  std::vector<float> fading(order.width);
  for (int x = 0; x < order.width; ++x) {
    const float chance = random_unit(1, x / 5) + random_unit(2, x / 3) + random_unit(3, x / 2);
    fading[x] = order_deviation / tail_length * std::exp(1.2F * (chance - 1.5F));
  }
  for (int row = -order.height / 4; row < order.height; ++row) {
    const int y = FloatGrid::wrap(row, order.height);
    for (int x = 0; x < order.width; ++x) {
      running[x] = std::max(running[x] - fading[x], source(x, y));
      texels(x, y)[Ages::order] = nearest_byte(order(x, y));
      texels(x, y)[Ages::order_below] = nearest_byte(mix(order(x, y), running[x], 0.7F));
    }
  }
}

}  // namespace

TexelGrid stage_texels(const Exemplar& exemplar, const ExemplarPeriods& periods, int& stage_count) {
  StagePixels pixels = exemplar.pixels;
  const int unit = std::max(static_cast<int>(std::lround(exemplar.pixels_across / 1000)), 1);
  TexelGrid texels(pixels.width, pixels.height);
  const FloatGrid around =
      box_blurred(grid_of(pixels.width, pixels.height, [&](int x, int y) { return pixels(x, y).cover(); }), 2 * unit);
  const FloatGrid swells = smoothed(
      grid_of(pixels.width, pixels.height, [&](int x, int y) { return pixels(x, y)[ExemplarPixel::height] - 128.0F; }),
      3 * unit);
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    pixels(x, y)[ExemplarPixel::height] = nearest_byte(pixels(x, y)[ExemplarPixel::height] - swells(x, y));
    const float cover = pixels(x, y).cover();
    pixels(x, y)[near_cover] = nearest_byte(255 * std::max(around(x, y), cover));
    texels(x, y)[Ages::claim] = nearest_byte(255 * mix(around(x, y), cover, 0.5F));
  });
  store_look(pixels, Ages::own_look, swells, texels);
  const float tail_length = unit * mix(2.0F, 30.0F, smoothstep(1, 1.25F, streakiness(pixels, 3 * unit)));
  store_orders(turning_order(pixels, periods, unit), tail_length, texels);
  store_look(exemplar.has_sound_end ? sound_pixels(pixels, periods) : pixels, Ages::new_look, swells, texels);
  if (!exemplar.has_sound_end) {
    for (ExemplarPixel& pixel : pixels.values) pixel[ExemplarPixel::tone] = 255;
  }
  stage_count = store_older_covers(pixels, periods, texels);
  store_look(pixels, Ages::oldest_look, swells, texels);
  return texels;
}

TexelGrid halved_texels(const TexelGrid& fine) {
  const int width = (fine.width + 1) / 2;
  const int height = (fine.height + 1) / 2;
  return grid_of(width, height, [&](int x, int y) {
    const int left = x * fine.width / width;
    const int top = y * fine.height / height;
    const std::array four{&fine(left, top), &fine.wrapped(left + 1, top), &fine.wrapped(left, top + 1),
                          &fine.wrapped(left + 1, top + 1)};
    Ages::Texel sums{};
    Ages::Texel squares{};
    for (const auto* texel : four) {
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] += (*texel)[i];
        squares[i] += square((*texel)[i]);
      }
    }
    const float variance = squares[Ages::order] / 4 - square(sums[Ages::order] / 4);
    for (const int look : {Ages::new_look, Ages::own_look, Ages::oldest_look}) {
      for (int c = look; c < look + 3; ++c) sums[c] = 2 * std::sqrt(squares[c]);
    }
    sums[Ages::order_spread] = 4 * std::sqrt(squares[Ages::order_spread] / 4 + std::max(variance, 0.0F));
    // Halves are rounded up and down by turns, or each level would be a little lighter than the last.
    const float bias = (x + y) % 2 == 0 ? 0.51F : 0.49F;
    Ages::TexelOf<std::uint8_t> mean{};
    for (std::size_t i = 0; i < sums.size(); ++i)
      mean[i] = static_cast<std::uint8_t>(static_cast<int>(sums[i] / 4 + bias));
    return mean;
  });
}

}  // namespace patina
