#include "colour_ends.h"

#include <numeric>

#include "grid_filters.h"
#include "patina/core/error.h"
#include "patina/core/random.h"

namespace patina {
namespace {

/// One of the pixels that stand for the whole picture.
struct ColourSample {
  V2f place;  ///< from -1 to 1
  V3f rgb;
  V3f opponent;
  float grain;  ///< its distance from its neighbour's colour
  int end = 0;
};

std::vector<ColourSample> colour_samples(const PixelGrid<ExemplarPixel>& pixels, int count) {
  std::vector<ColourSample> samples;
  for (int i = 0; i < count; ++i) {
    const V2f place(random_unit(1, i), random_unit(2, i));
    const int x = static_cast<int>(place.x * (pixels.width - 1));
    const int y = static_cast<int>(place.y * pixels.height);
    const V3f opponent = opponent_colour(pixels(x, y));
    samples.push_back(
        {place * 2 - V2f(1), pixels(x, y).colour(), opponent, (opponent_colour(pixels(x + 1, y)) - opponent).length()});
  }
  return samples;
}

/// The mean of some samples.
struct ColourEnd {
  V3f rgb{0};
  V3f opponent{0};
  float grain = 0;
  float share = 0;
};

template <class Test>
ColourEnd mean_where(const std::vector<ColourSample>& samples, const Test& holds) {
  // Floats would drift, and the mean of many equal colours must be that colour.
  V3d rgb(0);
  V3d opponent(0);
  double grain = 0;
  double count = 0;
  for (const ColourSample& sample : samples) {
    if (!holds(sample)) continue;
    rgb += V3d(sample.rgb);
    opponent += V3d(sample.opponent);
    grain += sample.grain;
    ++count;
  }
  const double weight = 1 / std::max(count, 1.0);
  return {V3f(rgb * weight), V3f(opponent * weight), static_cast<float>(grain * weight),
          static_cast<float>(count / static_cast<double>(samples.size()))};
}

/// Lloyd's two means, from a cut across the axis along which the colours differ most. Sets each sample's end.
std::array<ColourEnd, 2> split_in_two(std::vector<ColourSample>& samples) {
  V3f middle = mean_where(samples, [](const ColourSample&) { return true; }).opponent;
  V3f axis(1, 0.7F, 0.4F);
  for (int power = 0; power < 4; ++power) {
    V3f sum(0);
    for (const ColourSample& sample : samples) sum += (sample.opponent - middle) * (sample.opponent - middle).dot(axis);
    axis = sum.normalized();
  }
  std::array<ColourEnd, 2> ends;
  for (int round = 0; round < 5; ++round) {
    for (ColourSample& sample : samples) sample.end = (sample.opponent - middle).dot(axis) > 0 ? 1 : 0;
    for (const int end : {0, 1})
      ends[end] = mean_where(samples, [&](const ColourSample& one) { return one.end == end; });
    middle = (ends[0].opponent + ends[1].opponent) / 2;
    axis = ends[1].opponent - ends[0].opponent;
  }
  return ends;
}

/// Products of Legendre's polynomials, which are orthogonal over the picture.
using LightTerms = std::array<float, 8>;

LightTerms light_terms(const V2f& place) {
  const V2f second = (place * place * 3 - V2f(1)) / 2;
  const auto [x, y] = std::pair(place.x, place.y);
  return {x, y, x * y, second.x, second.y, x * second.y, y * second.x, second.x * second.y};
}

float log_light(const LightTerms& weights, const V2f& place) {
  const LightTerms terms = light_terms(place);
  return std::inner_product(terms.begin(), terms.end(), weights.begin(), 0.0F);
}

/// The logarithm of the light. Each round fits what is left once each sample is held against its own end, so that a
/// rusty corner is not taken for a dark one. The first round knows no ends, since light alone may make two.
LightTerms fit_light(const std::vector<ColourSample>& lit) {
  const auto log_luminance = [](const V3f& rgb) { return std::log(luminance(rgb) + 0.003F); };
  LightTerms weights{};
  std::vector<ColourSample> samples = lit;
  for (int round = 0; round < 8; ++round) {
    if (round > 0) split_in_two(samples);
    std::array<V2f, 2> levels{V2f(0, 1e-6F), V2f(0, 1e-6F)};
    for (const ColourSample& sample : samples) levels[sample.end] += V2f(log_luminance(sample.rgb), 1);
    LightTerms along{};
    LightTerms lengths{};
    for (const ColourSample& sample : samples) {
      const float excess = log_luminance(sample.rgb) - levels[sample.end].x / levels[sample.end].y;
      const LightTerms terms = light_terms(sample.place);
      for (std::size_t k = 0; k < terms.size(); ++k) {
        along[k] += excess * terms[k];
        lengths[k] += square(terms[k]);
      }
    }
    for (std::size_t k = 0; k < weights.size(); ++k) weights[k] += along[k] / lengths[k];
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const float root = std::exp(-log_light(weights, lit[i].place) / 2);
      samples[i].rgb = lit[i].rgb * square(root);
      samples[i].opponent = lit[i].opponent * root;
    }
  }
  return weights;
}

/// From 0 to 1, for the colours of rust, and less for those of moss. A vivid red is paint.
float rustiness(const Lab& lab) {
  const float chroma = std::hypot(lab.a, lab.b);
  const float hue = std::atan2(lab.b, lab.a) / radians(1);
  return smoothstep(4, 20, chroma) * smoothstep(15, 35, hue) * smoothstep(140, 80, hue) * smoothstep(55, 35, lab.a);
}

/// The sound end tends to be the lighter, the commoner and the smoother, and not to have the colour of a corrosion.
float soundness(const ColourEnd& end, const SoundEnd& sound, Weathering weathering) {
  const Lab lab = lab_from_rgb(end.rgb);
  if (sound.kind == SoundEnd::Kind::light) return lab.l;
  if (sound.kind == SoundEnd::Kind::dark) return -lab.l;
  if (sound.kind == SoundEnd::Kind::colour) return -delta_e76(lab, lab_from_rgb(sound.colour.rgb));
  // Brick and wood have the colours of rust when they are sound.
  const float corroded = weathering == Weathering::turns_green
                             ? 2 * smoothstep(2, -12, lab.a)
                             : rustiness(lab) * (weathering == Weathering::rusts ? 1 : 0.15F);
  return 0.03F * lab.l + 0.5F * std::log(end.share + 1e-4F) - 0.5F * std::log(end.grain + 0.3F) - 2.5F * corroded;
}

bool is_all_rust(const std::array<ColourEnd, 2>& ends) {
  const Lab first = lab_from_rgb(ends[0].rgb);
  const Lab second = lab_from_rgb(ends[1].rgb);
  return std::min(rustiness(first), rustiness(second)) > 0.6F && std::max(first.l, second.l) < 55 &&
         delta_e76(first, second) < 22;
}

/// How many of the sorted distances are near, by Otsu's rule on their squares, which sets even a few wounds apart.
std::size_t count_of_near(const std::vector<float>& distances) {
  double total = 0;
  for (const float distance : distances) total += square(distance);
  std::pair<double, std::size_t> best{-1, 1};
  double near = 0;
  for (std::size_t count = 1; count + distances.size() / 500 < distances.size(); ++count) {
    near += square(distances[count - 1]);
    const auto [few, rest] = std::pair<double, double>(count, distances.size() - count);
    best = std::max(best, {few * rest * square(near / few - (total - near) / rest), count});
  }
  return best.second;
}

}  // namespace

void even_light(PixelGrid<ExemplarPixel>& pixels) {
  const LightTerms weights = fit_light(colour_samples(pixels, 8192));
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    const V2f place((2.0F * x + 1) / pixels.width - 1, (2.0F * y + 1) / pixels.height - 1);
    const float root = std::exp(-log_light(weights, place) / 2);
    for (int c = 0; c < 3; ++c) pixels(x, y)[c] = nearest_byte(pixels(x, y)[c] * root);
  });
}

void learn_tones(LearntExemplar& learnt, const SoundEnd& sound, Weathering weathering) {
  PixelGrid<ExemplarPixel>& pixels = learnt.exemplar.pixels;
  std::vector<ColourSample> samples = colour_samples(pixels, 50'000);
  const std::array<ColourEnd, 2> ends = split_in_two(samples);
  const int sound_end = soundness(ends[1], sound, weathering) > soundness(ends[0], sound, weathering) ? 1 : 0;
  const V3f way = (ends[1 - sound_end].opponent - ends[sound_end].opponent).normalized();

  // Stains draw the mean of the sound end towards the other, so the cleaner half of it stands for it.
  const float middle = ends[sound_end].opponent.dot(way);
  const ColourEnd clean =
      mean_where(samples, [&](const ColourSample& one) { return one.opponent.dot(way) <= middle + 1e-3F; });
  const auto distance_of = [&](const V3f& opponent) {
    const V3f offset = opponent - clean.opponent;
    return (offset - way * (0.6F * std::min(offset.dot(way), 0.0F))).length();
  };
  std::vector<float> distances(samples.size());
  std::ranges::transform(samples, distances.begin(), distance_of, &ColourSample::opponent);
  std::ranges::sort(distances);
  const std::size_t near = count_of_near(distances);
  const float near_share = static_cast<float>(near) / static_cast<float>(distances.size());
  // Where wounds are few, most of what is near is the sound surface's own unevenness.
  const float low = distances[static_cast<std::size_t>(near * mix(0.2F, 0.75F, std::pow(near_share, 8.0F)))];
  const float high = distances[near + (distances.size() - near) * 3 / 10];
  if (!(high - low > 1)) fail("the picture is flat, with no weathering in it to learn; give one that shows some");

  const float scale = (ExemplarPixel::weathered_tone - ExemplarPixel::sound_tone) / (high - low);
  for_each_pixel(pixels.width, pixels.height, [&](int x, int y) {
    const float distance = distance_of(opponent_colour(pixels(x, y)));
    pixels(x, y)[ExemplarPixel::tone] = nearest_byte(ExemplarPixel::sound_tone + (distance - low) * scale);
  });
  const bool finds_none =
      sound.kind == SoundEnd::Kind::automatic && weathering == Weathering::rusts && is_all_rust(ends);
  learnt.exemplar.has_sound_end = sound.kind != SoundEnd::Kind::none && !finds_none;
  const ColourEnd far =
      mean_where(samples, [&](const ColourSample& one) { return distance_of(one.opponent) > (low + high) / 2; });
  learnt.sound_colour = clean.rgb;
  learnt.weathered_colour = far.rgb;
  learnt.weathered_share = far.share;
}

}  // namespace patina
