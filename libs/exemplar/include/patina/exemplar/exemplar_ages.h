#pragma once

#include "patina/exemplar/exemplar.h"

namespace patina {

/// How a point of an exemplar looks. The colour is linear Rec.709.
struct ExemplarLook {
  V3f colour{0};
  float roughness = 0;
  float metalness = 0;
  float height = 0;  ///< in the widths of a pixel
  float cover = 0;   ///< how far it is weathered, from 0 to 1
};

/// The shifts, in pixels, under which an exemplar's courses, boards or ribs fall on one another. Any shift suits an
/// axis that has none listed.
struct ExemplarPeriods {
  std::array<std::vector<int>, 2> shifts;

  explicit ExemplarPeriods(const PixelGrid<ExemplarPixel>& pixels);

  /// The allowed shift that `choice`, from 0 to 1, stands for.
  int shift(int axis, float choice, int size) const;
  bool allows_mirror() const { return shifts[0].empty(); }
  bool allows_turn() const { return shifts[0].empty() && shifts[1].empty(); }
};

/// An exemplar at all ages and all sizes.
///
/// It passes through stages: new, as it was photographed, and then with ever more shifted copies of its own marks laid
/// over it. So every mark is a real one, with its own outline and stain. From one stage to the next the pixels turn in
/// a fixed order, so marks only appear and spread.
class ExemplarAges {
 public:
  static constexpr int most_stages = 6;  ///< after the new one

  /// All that is known of a pixel, at the places that `Field` names. A weighted mean of texels is a texel.
  template <class T>
  using TexelOf = std::array<T, 32>;
  using Texel = TexelOf<float>;
  enum Field {
    new_look = 0,  ///< each look has the first six channels of an `ExemplarPixel`
    own_look = 6,
    oldest_look = 12,
    covers = 18,                   ///< at each stage after the new one
    order = covers + most_stages,  ///< the greater turns first
    order_below,                   ///< the order of what lies a little above, which stains it
    order_spread,                  ///< the deviation of the order within a texel of a coarser level
    coarseness,  ///< how far a cover between 0 and 1 stands for a mixture of both ends, and not for a stain
    claim,       ///< how weathered its neighbourhood is
  };

  explicit ExemplarAges(const Exemplar& exemplar);

  /// The mean over a square that is `footprint` pixels wide. `place` is in pixels from the top left, and wraps.
  Texel texel(const V2f& place, float footprint) const;

  /// `degree` goes from 0, for new, to 1. `grit` is noise that is finer than a pixel, with a deviation of at most 1.
  /// The sound end takes `paint`, unless that is null.
  ExemplarLook look(const Texel& texel, float degree, float grit, const ExemplarLook* paint) const;

  Imath::V2i size() const { return {levels_[0].width, levels_[0].height}; }
  float pixels_across() const { return pixels_across_; }
  const ExemplarPeriods& periods() const { return periods_; }
  bool has_sound_end() const { return has_sound_end_; }
  /// The mean looks of its two ends.
  const ExemplarLook& sound() const { return ramp_.front(); }
  const ExemplarLook& weathered() const { return ramp_.back(); }

 private:
  static constexpr int ramp_steps = 16;

  /// The way from the stage before to this one.
  struct Stage {
    float degree = 0;                 ///< at which it is reached
    std::array<float, 257> shares{};  ///< of the way, that is gone once the orders down to 256 - index have turned
  };

  void measure_ends();
  void measure_stages(int count);
  V3f ramp_colour(float cover) const;

  ExemplarPeriods periods_;
  float pixels_across_;
  float height_step_;
  bool has_sound_end_;
  std::vector<PixelGrid<TexelOf<std::uint8_t>>> levels_;
  std::array<ExemplarLook, ramp_steps + 1> ramp_;  ///< the mean look by cover
  V2f grain_{0};                                   ///< the contrast between neighbouring pixels, at each end
  float softness_ = 0;                             ///< half the span of orders over which a pixel turns
  std::vector<Stage> stages_;
};

}  // namespace patina
