#pragma once

#include "patina/core/random.h"
#include "patina/core/vectors.h"

namespace patina {

/// Octaves of value noise about 0, each half the size of the last and `gain` times as strong. The first runs from -1 to
/// 1, and has cells one unit wide. A share of an octave fades it in.
inline float value_noise(V2f point, float octaves, float gain) {
  float sum = 0;
  float weight = 1;
  for (int octave = 0; static_cast<float>(octave) < octaves; ++octave, weight *= gain) {
    const V2f cell(std::floor(point.x), std::floor(point.y));
    const auto corner = [&](std::uint32_t i, std::uint32_t j) {
      const std::uint32_t x = static_cast<std::int64_t>(cell.x) + i;
      const std::uint32_t y = static_cast<std::int64_t>(cell.y) + j;
      return 2 * unit_float(mix_bits(x * 7919 + y * 104'729 + octave)) - 1;
    };
    const float across = smoothstep(0, 1, point.x - cell.x);
    sum += weight * saturate(octaves - octave) *
           mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
               smoothstep(0, 1, point.y - cell.y));
    point = V2f(1.6F * point.x + 1.2F * point.y + 3.7F, 1.6F * point.y - 1.2F * point.x);
  }
  return sum;
}

}  // namespace patina
