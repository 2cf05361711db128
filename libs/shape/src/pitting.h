#pragma once

#include <array>
#include <cstdint>

#include "patina/core/vectors.h"

namespace patina {

/// How long each point of a wall holds out against rust, in standard deviations. It is solid noise, folded so that its
/// low places are round pits and its high ones are ligaments that join up, which is what makes a hole lacy. It is drawn
/// a point at a time, and seldom to its last octave, since rays ask for it.
class Pitting {
 public:
  /// All values lie strictly within this of 0.
  static constexpr float bound = 4.5F;

  /// `largest_m` is across its largest pits.
  Pitting(std::uint32_t key, float largest_m);

  /// At a point of the rest frame, without the octaves that are finer than the footprint.
  float at(const V3f& point, float footprint_m) const;
  /// The variance of what that leaves out.
  float unresolved_variance(float footprint_m) const;
  bool is_below(const V3f& point, float level) const;

  /// Two noises of about unit deviation, with detail as wide as `size_m` and finer.
  V2f wobble(const V3f& point, float size_m) const;

  /// The level that this share of all points lie below, and the inverse of that.
  static float level_of(float share);
  static float share_below(float level);

 private:
  static constexpr std::size_t octave_count = 7;

  float octave(std::size_t index, const V3f& point) const;

  /// From the rest frame to each octave's lattice.
  std::array<std::array<V3f, 3>, octave_count> axes_;
  std::array<V3f, octave_count> shifts_;
  float largest_m_;
};

}  // namespace patina
