#pragma once

#include "patina/exemplar/exemplar_ages.h"

namespace patina {

/// An exemplar laid on all the surfaces in a space, with no UVs.
///
/// Space is divided into cells, and each shows another part of the exemplar. In a cell it is projected along the
/// nearest of 42 directions to the normal, with its top uphill, so it is never stretched by more than a tenth. Where
/// two cells or directions meet, the more weathered wins, so their seam follows the outlines of marks. None of this
/// depends on the age.
class ExemplarField {
 public:
  /// `size_m` is the width of the picture, and `down` the unit direction of gravity. `ages` must outlive the field.
  ExemplarField(const ExemplarAges& ages, float size_m, const V3f& down, std::uint32_t key);

  float pixel_m() const { return pixel_m_; }

  /// `normal` is a unit vector, and `jitter` a shift in pixels.
  ExemplarAges::Texel at(const V3f& position, const V3f& normal, float footprint_m, const V2f& jitter) const;

 private:
  static constexpr int sectors = 8;
  static constexpr int bands = 7;

  /// A projection's axes, in pixels a metre.
  struct Projection {
    V3f right;
    V3f downhill;
  };

  V2f place_in(std::uint32_t cell, int projection, const V3f& position) const;

  const ExemplarAges* ages_;
  float pixel_m_;
  std::uint32_t key_;
  std::array<V3f, 3> axes_;  ///< two level ones, and up
  std::array<V3f, 3> to_lattice_;
  std::array<Projection, sectors * bands> projections_;
};

}  // namespace patina
