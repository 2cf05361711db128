#pragma once

#include <vector>

#include "patina/core/parallel.h"

namespace patina {

/// Rows of pixels, from the top, whose opposite edges meet.
template <class T>
struct PixelGrid {
  int width = 0;
  int height = 0;
  std::vector<T> values;

  PixelGrid() = default;
  PixelGrid(int columns, int rows, const T& value = T())
      : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows, value) {}

  T& operator()(int x, int y) { return values[static_cast<std::size_t>(y) * width + x]; }
  const T& operator()(int x, int y) const { return values[static_cast<std::size_t>(y) * width + x]; }

  /// For a pixel that is less than the grid's own size outside it.
  const T& wrapped(int x, int y) const { return (*this)(wrap(x, width), wrap(y, height)); }
  static int wrap(int at, int size) { return at < 0 ? at + size : at >= size ? at - size : at; }
};

/// Calls `visit(x, y)` for each pixel, in parallel.
template <class Visit>
void for_each_pixel(int width, int height, const Visit& visit) {
  const auto visit_row = [&](std::size_t y) {
    for (int x = 0; x < width; ++x) visit(x, static_cast<int>(y));
  };
  parallel_for(height, visit_row, 16);
}

template <class Value>
auto grid_of(int width, int height, const Value& value_at) {
  PixelGrid<decltype(value_at(0, 0))> grid(width, height);
  for_each_pixel(width, height, [&](int x, int y) { grid(x, y) = value_at(x, y); });
  return grid;
}

}  // namespace patina
