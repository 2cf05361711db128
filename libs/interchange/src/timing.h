#pragma once

#include <functional>
#include <optional>
#include <span>

#include "patina/core/vectors.h"

// When a texel goes from one key to the next. Times are shares of the interval between the two keys, and a look is a
// linear base colour with its opacity.
namespace patina {

/// The first two moments of the time at which a texel changes. They are what is stored, since the mean of several
/// texels' moments are the moments of them all: a mipmap then spreads the change over the time that its texels take.
struct Timing {
  float mean = 0;
  float mean_square = 0;

  /// A share of the change comes at an even rate between two times.
  void add(float share, float start, float end);

  /// Half the length of the straight ramp that has these moments.
  float half_ramp() const { return std::sqrt(3 * std::max(mean_square - square(mean), 0.0F)); }

  /// The share that has come by a time, as engines have it: on that ramp.
  float weight_at(float time) const;
};

/// CIE 1976 ΔE. A hole and a solid are 100 apart.
float look_difference(const V4f& first, const V4f& second);

/// How far `look` has come along the line between the other two: the quotient of the x and the y of the result.
V2f progress_between(const V4f& from, const V4f& to, const V4f& look);

/// Gives the looks of some of the texels, by their numbers, at one of the times.
using LooksAt = std::function<void(std::size_t time, std::span<const int> texels, std::span<V4f> looks)>;

/// Whether a texel needs a timing of its own.
bool changes_much(const V4f& from, const V4f& to);

/// Finds when each of the chosen texels changes, by bisection over `times`, which rise from 0 to 1. It looks between
/// two times only at those that change much between them. The other spans are by texel.
void find_timings(std::span<const int> chosen, std::span<const V4f> from, std::span<const V4f> to,
                  std::span<const float> times, const LooksAt& looks_at, std::span<std::optional<Timing>> timings);

}  // namespace patina
