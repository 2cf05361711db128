#pragma once

#include <cstdint>
#include <vector>

#include "patina/maps/surface_map.h"
#include "patina/optics/lanes.h"

namespace patina {

/// The solid noise behind grain and mottle. It depends only on where a site is, so it crosses seams and stands still in
/// a time-lapse. Its sizes go from a thirteenth of the model down to two texels; anything finer would show their grid.
class Unevenness {
 public:
  explicit Unevenness(const SurfaceMap& surface);

  /// A slope in model space, with a root mean square near 1.
  V3f bump(std::size_t site) const {
    return V3f(sites_[site][0], sites_[site][1], sites_[site][2]) * (1 / stored_slope);
  }
  /// From -2 to 2, with a deviation near 1.
  float blotch(std::size_t site) const { return static_cast<float>(sites_[site][3]) * (1 / stored_one); }

 private:
  static constexpr float stored_one = 63.5F;
  static constexpr float stored_slope = 30;  ///< less, to leave room for the roughest patches
  std::vector<std::array<std::int8_t, 4>> sites_;
};

/// Adds four independent noises from -1 to 1, smooth between the corners of a unit lattice, each times its weight.
void add_lattice_noise(const std::array<Lanes, 3>& points, const V4f& weights, std::array<Lanes, 4>& sums);

}  // namespace patina
