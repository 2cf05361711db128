#pragma once

#include <bit>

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

/// Bit i is set if lane i is above 0.
[[gnu::always_inline]] inline unsigned positive_lanes(const Lanes& x) {
  constexpr int width = vector_bytes / sizeof(float);
  Lanes::Ints bits{};
#pragma GCC unroll 8
  for (int lane = 0; lane < width; ++lane) bits[lane] = 1 << lane;
  Lanes::Ints found{};
  Lanes::by_vectors(
      [&](Lanes::Floats& /*to*/, const Lanes::Floats& values) {
        found |= (values > 0) & bits;
        bits <<= width;
      },
      x);
  using Longs [[gnu::vector_size(vector_bytes)]] = unsigned long long;
  const auto pairs = reinterpret_cast<Longs>(found);
  unsigned long long all = 0;
#pragma GCC unroll 4
  for (int i = 0; i < width / 2; ++i) all |= pairs[i];
  return static_cast<unsigned>(all | all >> 32);
}

}  // namespace patina
