#pragma once

#include <cmath>

namespace patina {

/// Assimp keeps floats, which at survey coordinates are half a metre apart. This is what to take off each coordinate of
/// an axis before it gets there, given the first.
inline double far_offset(double coordinate) {
  return std::isfinite(coordinate) && std::abs(coordinate) > 4096 ? std::round(coordinate) : 0;
}

}  // namespace patina
