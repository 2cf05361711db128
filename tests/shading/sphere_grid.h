#pragma once

#include <vector>

#include "patina/core/vectors.h"

namespace patina::test {

inline V3f direction_at(float cosine, float azimuth = 0) {
  const float sine = std::sqrt(1 - cosine * cosine);
  return {sine * std::cos(azimuth), sine * std::sin(azimuth), cosine};
}

/// Cells of the sphere of directions, even in polar angle and azimuth.
struct SphereGrid {
  static constexpr int rows = 16;
  static constexpr int columns = 16;
  static constexpr int cell_count = rows * columns;

  static int cell_of(const V3f& w) {
    const int row = static_cast<int>(std::acos(std::clamp(w.z, -1.0F, 1.0F)) / pi * rows);
    const int column = static_cast<int>((std::atan2(w.y, w.x) + pi) / (2 * pi) * columns);
    return std::min(row, rows - 1) * columns + std::min(column, columns - 1);
  }

  /// The integral of `f` over each cell, by the midpoint rule.
  template <class F>
  static std::vector<double> integrate(const F& f, int steps = 16) {
    std::vector<double> cells(cell_count);
    const float step = pi / static_cast<float>(rows * steps);
    for (int y = 0; y < rows * steps; ++y) {
      const float polar = (static_cast<float>(y) + 0.5F) * step;
      for (int x = 0; x < columns * steps; ++x) {
        const V3f w = direction_at(std::cos(polar), (static_cast<float>(x) + 0.5F) * 2 * step - pi);
        cells[y / steps * columns + x / steps] += f(w) * std::sin(polar) * 2 * step * step;
      }
    }
    return cells;
  }
};

}  // namespace patina::test
