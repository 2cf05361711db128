#include "patina/exemplar/exemplar_ages.h"

#include <span>

#include "grid_filters.h"
#include "patina/optics/colour.h"
#include "stage_texels.h"

namespace patina {
namespace {

/// How far a pixel has turned when it is stained by a mark near it.
constexpr float stained_share = 0.42F;

/// The degree by which the sound surface has all of its own unevenness.
constexpr float worn_in_degree = 0.01F;

/// Of the grains that are finer than a pixel, in its widths.
constexpr float grit_height = 0.06F;

template <class Texel>
ExemplarLook look_in(const Texel& texel, int field) {
  const auto at = [&](int channel) { return texel[field + channel] * (1.0F / 255); };
  return {{square(at(0)), square(at(1)), square(at(2))},
          at(ExemplarPixel::roughness),
          at(ExemplarPixel::metalness),
          texel[field + ExemplarPixel::height] - 128.0F};
}

ExemplarLook mixed_look(const ExemplarLook& a, const ExemplarLook& b, float share) {
  return {mix(a.colour, b.colour, share), mix(a.roughness, b.roughness, share), mix(a.metalness, b.metalness, share),
          mix(a.height, b.height, share), mix(a.cover, b.cover, share)};
}

/// Calls `visit(texel, its neighbour)` on enough of a level to measure it.
template <class Visit>
void survey(const TexelGrid& texels, const Visit& visit) {
  const std::size_t stride = texels.values.size() / 100'000 | 1;
  for (std::size_t i = 0; i + 1 < texels.values.size(); i += stride) visit(texels.values[i], texels.values[i + 1]);
}

/// The mean of c (1 - c), where c is the cover as photographed.
float mean_between(const TexelGrid& texels) {
  V2f sum(1e-3F);
  survey(texels, [&](const auto& texel, const auto& /*next*/) {
    const float cover = texel[ExemplarAges::covers] / 255.0F;
    sum += V2f(cover * (1 - cover), 1);
  });
  return sum.x / sum.y;
}

void add_bilinear(const TexelGrid& texels, const V2f& share_of_side, float weight, ExemplarAges::Texel& sum) {
  // One is added so that truncation is the floor.
  const V2f place = share_of_side * V2f(texels.width, texels.height) + V2f(0.5F);
  const int right = static_cast<int>(place.x);
  const int below = static_cast<int>(place.y);
  const V2f part = place - V2f(right, below);
  const auto& a = texels.wrapped(right - 1, below - 1);
  const auto& b = texels.wrapped(right, below - 1);
  const auto& c = texels.wrapped(right - 1, below);
  const auto& d = texels.wrapped(right, below);
  // Whole numbers of 16 bits fill a vector register with twice as many.
  const auto wd = static_cast<std::uint16_t>(256 * part.x * part.y);
  const auto wb = static_cast<std::uint16_t>(static_cast<int>(256 * part.x) - wd);
  const auto wc = static_cast<std::uint16_t>(std::min(static_cast<int>(256 * part.y) - wd, 256 - wb - wd));
  const auto wa = static_cast<std::uint16_t>(256 - wb - wc - wd);
  ExemplarAges::TexelOf<std::uint16_t> blend;
  for (std::size_t i = 0; i < sum.size(); ++i) blend[i] = a[i] * wa + b[i] * wb + c[i] * wc + d[i] * wd;
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += blend[i] * (weight / 256);
}

}  // namespace

ExemplarAges::ExemplarAges(const Exemplar& exemplar)
    : periods_(exemplar.pixels),
      pixels_across_(exemplar.pixels_across),
      height_step_(exemplar.height_step),
      has_sound_end_(exemplar.has_sound_end) {
  int stage_count = 0;
  levels_.push_back(stage_texels(exemplar, periods_, stage_count));
  while (std::min(levels_.back().width, levels_.back().height) > 2) levels_.push_back(halved_texels(levels_.back()));
  // What lies between the ends at a level, beyond what does at the finest, has come of averaging.
  const float stains = mean_between(levels_[0]);
  for (TexelGrid& level : std::span(levels_).subspan(1)) {
    const std::uint8_t mixture = nearest_byte(255 * (1 - stains / mean_between(level)));
    for (auto& texel : level.values) texel[coarseness] = mixture;
  }
  measure_ends();
  measure_stages(stage_count);
}

void ExemplarAges::measure_ends() {
  std::array<float, ramp_steps + 1> counts{};
  V2f end_counts(1e-6F);
  V2f covers_sum(0);  // and their count
  const auto add = [&](const ExemplarLook& look, std::size_t step, float weight) {
    counts[step] += weight;
    ramp_[step] = mixed_look(ramp_[step], look, weight / counts[step]);
  };
  survey(levels_[0], [&](const auto& texel, const auto& next) {
    const float cover = texel[covers] / 255.0F;
    const ExemplarLook own = look_in(texel, own_look);
    add(look_in(texel, new_look), 0, 1);
    // A stain is smooth, and a pixel on the rim of a wound is only a mean of both ends.
    const float weight = 1 / (square(texel[covers] - next[covers]) + square(texel[covers] - texel[claim]) * 4 + 30);
    if (const auto step = static_cast<std::size_t>(std::lround(cover * ramp_steps)); step > 0) add(own, step, weight);
    covers_sum += V2f(cover, 1);
    const int end = cover > 0.5F ? 1 : 0;
    const V2f pair(luminance(own.colour), luminance(look_in(next, own_look).colour));
    grain_[end] += std::min(std::abs(pair.x - pair.y) / (pair.x + pair.y + 0.004F), 0.2F);
    end_counts[end] += 1;
  });
  for (int step = 1; step <= ramp_steps; ++step) {
    if (counts[step] == 0) ramp_[step] = ramp_[step - 1];
  }
  grain_ = grain_ * 1.5F / end_counts;
  // Paint that flakes has few pixels between its ends, and a stain has many.
  const float mean = covers_sum.x / covers_sum.y;
  const float between = mean_between(levels_[0]) / (mean * (1 - mean) + 1e-6F);
  softness_ = order_deviation * (has_sound_end_ ? std::clamp(4 * (between - 0.28F), 0.25F, 0.7F) : 0.35F);
}

void ExemplarAges::measure_stages(int count) {
  float reached = 0;
  for (int index = 0; index < count; ++index) {
    std::array<float, 256> gains{};  // by order
    double total = 1e-3;
    survey(levels_[0], [&](const auto& texel, const auto& /*next*/) {
      const float gain = std::max(texel[covers + index] - (index > 0 ? texel[covers + index - 1] : 0), 0) + 0.01F;
      gains[texel[order]] += gain;
      total += gain;
    });
    Stage& stage = stages_.emplace_back();
    stage.degree = reached += static_cast<float>(total);
    for (int step = 0; step <= 256; ++step) {
      for (int value = 0; value < 256; ++value)
        stage.shares[step] += gains[value] * smoothstep(-softness_, softness_, value + step - 256);
      stage.shares[step] /= static_cast<float>(total);
    }
  }
  for (Stage& stage : stages_) stage.degree /= reached;
}

V3f ExemplarAges::ramp_colour(float cover) const {
  const int step = std::min(static_cast<int>(cover * ramp_steps), ramp_steps - 1);
  return mix(ramp_[step].colour, ramp_[step + 1].colour, cover * ramp_steps - step) + V3f(1e-3F);
}

ExemplarAges::Texel ExemplarAges::texel(const V2f& place, float footprint) const {
  V2f share = place / V2f(size());
  share -= V2f(std::floor(share.x), std::floor(share.y));
  // Interpolation blurs too, so the level's texels are somewhat finer than the footprint.
  const float level = std::clamp(std::log2(footprint) - 0.6F, 0.0F, static_cast<float>(levels_.size() - 1));
  const auto finer = static_cast<std::size_t>(level);
  const float coarser = smoothstep(0.2F, 0.8F, level - finer);
  Texel sum{};
  if (coarser < 1) add_bilinear(levels_[finer], share, 1 - coarser, sum);
  if (coarser > 0) add_bilinear(levels_[finer + 1], share, coarser, sum);
  return sum;
}

ExemplarLook ExemplarAges::look(const Texel& texel, float degree, float grit, const ExemplarLook* paint) const {
  std::size_t index = 0;
  while (index + 1 < stages_.size() && degree > stages_[index].degree) ++index;
  const Stage& stage = stages_[index];
  const float start = index > 0 ? stages_[index - 1].degree : 0;
  const float way = saturate((degree - start) / (stage.degree - start));

  const auto above = std::upper_bound(stage.shares.begin() + 1, stage.shares.end() - 1, way);
  const float threshold =
      static_cast<float>(stage.shares.end() - above) - saturate((way - above[-1]) / (*above - above[-1] + 1e-12F));
  const float spread = square(2.2F * texel[order_spread]);
  const float mixture = texel[coarseness] / 255;
  const float softness = std::sqrt(square(softness_) + spread);
  const float turned = smoothstep(-softness, softness, texel[order] + 0.15F * order_deviation * grit - threshold);
  const float stained =
      smoothstep(-softness - order_deviation, softness + 0.6F * order_deviation, texel[order_below] - threshold);
  float share = mix(has_sound_end_ && index == 0 ? stained_share * stained : 0, 1.0F, turned);
  // The few that lie beyond the ends of the order turn as a stage starts and ends.
  share = mix(share * saturate(way * 500), 1.0F, saturate(way * 30 - 29));

  ExemplarLook sound_look = mixed_look(sound(), look_in(texel, new_look), std::sqrt(saturate(degree / worn_in_degree)));
  sound_look.cover = 0;
  ExemplarLook own = look_in(texel, own_look);
  own.cover = texel[covers] / 255;
  ExemplarLook oldest = look_in(texel, oldest_look);
  oldest.cover = texel[covers + most_stages - 1] / 255;
  const ExemplarLook& from = index == 0 ? sound_look : own;
  const ExemplarLook& to = index == 0 ? own : oldest;
  const float cover = mix(index == 0 ? 0 : texel[covers + index - 1], texel[covers + index], share) / 255;
  if (index > 0) {
    // Where the cover hardly changes, the look goes by the stages alone.
    const float steps = (index - 1 + share) / static_cast<float>(stages_.size() - 1);
    share = saturate((cover - own.cover + 0.02F * steps) / (std::max(oldest.cover - own.cover, 0.0F) + 0.02F));
  }
  ExemplarLook result = mixed_look(from, to, share);
  result.cover = saturate(cover);
  if (has_sound_end_) {
    // A pixel that is half turned has the colour of a stain. A wide texel that is half turned has a mean of both ends.
    const V3f departure = mix(from.colour / ramp_colour(from.cover), to.colour / ramp_colour(to.cover), square(share));
    V3f stain = ramp_colour(result.cover) * departure;
    for (int c = 0; c < 3; ++c) stain[c] = std::min(stain[c], std::max(from.colour[c], to.colour[c]));
    result.colour = mix(stain, result.colour, mixture);
  }
  result.colour *= std::max(1 + grit * mix(grain_.x, grain_.y, result.cover), 0.0F);
  if (paint != nullptr && !has_sound_end_) {
    result = mixed_look({paint->colour, paint->roughness, paint->metalness}, own, share);
    result.colour *= std::max(1 + grit * grain_.y * share, 0.0F);
  } else if (paint != nullptr) {
    // A stain filters the paint as it filtered the sound colour, and then hides it. In a wide texel, as much of the
    // sound colour as is left gives way to the paint.
    const float kept = 1 - result.cover;
    const float shown = smoothstep(0.85F, 0.1F, result.cover);
    for (int c = 0; c < 3; ++c) {
      const float left = std::min(kept * sound_look.colour[c], result.colour[c]);
      result.colour[c] +=
          mix(shown * result.colour[c], left, mixture) * (paint->colour[c] / std::max(sound().colour[c], 1e-5F) - 1);
    }
    result.roughness = saturate(result.roughness + kept * (paint->roughness - sound().roughness));
    result.metalness = saturate(result.metalness + kept * (paint->metalness - sound().metalness));
  }
  for (int c = 0; c < 3; ++c) result.colour[c] = saturate(result.colour[c]);
  result.height = (result.height - (has_sound_end_ ? sound().height : 0)) * height_step_;
  result.height += grit_height * grit * result.cover;
  return result;
}

}  // namespace patina
