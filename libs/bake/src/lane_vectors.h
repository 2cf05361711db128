#pragma once

#include "patina/patterns/patches.h"

namespace patina {

[[gnu::always_inline]] inline Lanes dot_lanes(const LaneVectors& vectors, const V3f& with) {
  return vectors[0] * with.x + vectors[1] * with.y + vectors[2] * with.z;
}

[[gnu::always_inline]] inline float sum_of_lanes(const Lanes& x) {
  std::array<float, 4> sums{};
  for (std::size_t i = 0; i < 4; ++i) sums[i] = (x[i] + x[i + 4]) + (x[i + 8] + x[i + 12]);
  return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

}  // namespace patina
