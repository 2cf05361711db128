#pragma once

#include "patina/core/vectors.h"

namespace patina {

/// Assimp keeps floats, which at survey coordinates are half a metre apart. This is what to take off each coordinate of
/// an axis before it gets there, given the first. A float holds it exactly.
inline double far_offset(double coordinate) {
  const auto near = static_cast<float>(std::round(coordinate));
  return std::isfinite(near) && std::abs(coordinate) > 4096 ? near : 0;
}

inline V3d far_offset(const V3d& point) {
  return {far_offset(point.x), far_offset(point.y), far_offset(point.z)};
}

}  // namespace patina
