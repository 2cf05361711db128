#pragma once

#include <array>
#include <limits>

#include "patina/core/vectors.h"

namespace patina {

using Imath::V2d;

/// Empty if `high < low`.
struct Interval {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void extend(double x) {
    low = std::min(low, x);
    high = std::max(high, x);
  }
};

/// The cells [begin, end) of a row or a column.
struct CellRange {
  int begin = 0;
  int end = 0;
};

/// The unit cells out of `count` that an interval touches.
inline CellRange cells_of(const Interval& interval, int count) {
  if (interval.high < interval.low) return {};
  const auto cell = [&](double x) { return static_cast<int>(std::clamp(x, 0.0, count - 1.0)); };
  return {cell(interval.low), cell(interval.high) + 1};
}

/// A triangle on a grid of unit cells, wound either way.
struct PlaneTriangle {
  std::array<V2d, 3> corners;

  double signed_area() const { return (corners[1] - corners[0]).cross(corners[2] - corners[0]) / 2; }

  CellRange rows(int count) const {
    Interval heights;
    for (const V2d& corner : corners) heights.extend(corner.y);
    return cells_of(heights, count);
  }

  /// Calls `visit(x_from, x_to, rise)` on the piece of each edge that lies between two heights.
  template <class Visit>
  void for_each_edge_between(double low, double high, const Visit& visit) const {
    for (int k = 0; k < 3; ++k) {
      const V2d& a = corners[k];
      const V2d& b = corners[k == 2 ? 0 : k + 1];
      if (std::max(a.y, b.y) < low || std::min(a.y, b.y) > high) continue;
      if (a.y == b.y) {
        visit(a.x, b.x, 0.0);
        continue;
      }
      const double from = std::clamp(a.y, low, high);
      const double to = std::clamp(b.y, low, high);
      const double slope = (b.x - a.x) / (b.y - a.y);
      visit(a.x + (from - a.y) * slope, a.x + (to - a.y) * slope, to - from);
    }
  }

  /// Its reach in x between two heights.
  Interval span(double low, double high) const {
    Interval reach;
    for_each_edge_between(low, high, [&](double from, double to, double /*rise*/) {
      reach.extend(from);
      reach.extend(to);
    });
    return reach;
  }

  /// Calls `visit(y, columns)` with the cells that it touches in each row.
  template <class Visit>
  void for_each_row(int width, int height, const Visit& visit) const {
    const CellRange range = rows(height);
    for (int y = range.begin; y < range.end; ++y) visit(y, cells_of(span(y, y + 1), width));
  }
};

}  // namespace patina
