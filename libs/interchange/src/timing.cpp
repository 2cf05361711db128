#include "timing.h"

#include "patina/optics/colour.h"

namespace patina {
namespace {

/// A change of less than this ΔE is not seen to have an edge.
constexpr float edge_difference = 9;

/// The part of a change that is within this ΔE is taken to come evenly.
constexpr float finest_split = 12;

/// A texel, and the shares of its change that have come by two times.
struct Bracket {
  int texel = 0;
  float difference = 0;  ///< of its whole change
  float early = 0;
  float late = 1;
};

struct Bisection {
  std::span<const V4f> from;
  std::span<const V4f> to;
  std::span<const float> times;
  const LooksAt& looks_at;
  std::vector<Timing>& timings;

  void split(std::vector<Bracket> brackets, std::size_t first, std::size_t last) const {
    const bool is_part = last - first + 1 < times.size();
    std::erase_if(brackets, [&](const Bracket& bracket) {
      const float share = bracket.late - bracket.early;
      const bool is_settled = last - first == 1 || (is_part && share * bracket.difference < finest_split);
      if (is_settled) timings[bracket.texel].add(share, times[first], times[last]);
      return is_settled;
    });
    if (brackets.empty()) return;
    const std::size_t middle = (first + last) / 2;
    std::vector<int> texels(brackets.size());
    std::ranges::transform(brackets, texels.begin(), &Bracket::texel);
    std::vector<V4f> looks(texels.size());
    looks_at(middle, texels, looks);
    std::vector<Bracket> later = brackets;
    for (std::size_t i = 0; i < texels.size(); ++i) {
      const V2f progress = progress_between(from[texels[i]], to[texels[i]], looks[i]);
      brackets[i].late = later[i].early = std::clamp(progress.x / progress.y, brackets[i].early, brackets[i].late);
    }
    split(std::move(brackets), first, middle);
    split(std::move(later), middle, last);
  }
};

}  // namespace

void Timing::add(float share, float start, float end) {
  mean += share * (start + end) / 2;
  mean_square += share * (start * start + start * end + end * end) / 3;
}

float Timing::weight_at(float time) const {
  constexpr float shortest = 0.01F;
  const float middle = std::clamp(mean, shortest, 1 - shortest);
  const float half = std::clamp(half_ramp(), shortest, std::max(std::min(middle, 1 - middle), shortest));
  return saturate((time - middle) / (2 * half) + 0.5F);
}

float look_difference(const V4f& first, const V4f& second) {
  const float colour =
      delta_e76(lab_from_rgb({first.x, first.y, first.z}), lab_from_rgb({second.x, second.y, second.z}));
  return colour * std::max(first.w, second.w) + 100 * std::abs(first.w - second.w);
}

V2f progress_between(const V4f& from, const V4f& to, const V4f& look) {
  // Engines blend in linear light, and an error shows more in a dark channel.
  V2f sums(0, 1e-12F);
  for (int k = 0; k < 4; ++k) {
    const float weighted = (to[k] - from[k]) * (k == 3 ? 4 : 1 / (from[k] + to[k] + 0.02F));
    sums += V2f(look[k] - from[k], to[k] - from[k]) * weighted;
  }
  return sums;
}

bool changes_much(const V4f& from, const V4f& to) {
  return look_difference(from, to) >= edge_difference;
}

void find_timings(std::span<const int> chosen, std::span<const V4f> from, std::span<const V4f> to,
                  std::span<const float> times, const LooksAt& looks_at, std::span<std::optional<Timing>> timings) {
  std::vector<Bracket> brackets;
  for (const int texel : chosen) brackets.push_back({texel, look_difference(from[texel], to[texel])});
  std::vector<Timing> found(timings.size());
  Bisection{from, to, times, looks_at, found}.split(std::move(brackets), 0, times.size() - 1);
  for (const int texel : chosen) timings[texel] = found[texel];
}

}  // namespace patina
