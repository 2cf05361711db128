#include "slopes.h"

namespace patina {
namespace {

/// Poisson's equation, by damped Jacobi sweeps from the solution on a grid half as fine.
FloatGrid heights_from(const FloatGrid& right, const FloatGrid& down, float cell, int levels) {
  const int width = right.width;
  const int height = right.height;
  FloatGrid heights(width, height);
  if (levels > 0) {
    const auto halved = [&](const FloatGrid& grid) { return resampled(grid, width / 2, height / 2); };
    heights = resampled(heights_from(halved(right), halved(down), 2 * cell, levels - 1), width, height);
  }
  const FloatGrid divergence = grid_of(width, height, [&](int x, int y) {
    return cell / 2 *
           (right.wrapped(x + 1, y) - right.wrapped(x - 1, y) + down.wrapped(x, y + 1) - down.wrapped(x, y - 1));
  });
  FloatGrid next(width, height);
  const auto relax_row = [&](int y) {
    const float* above = &heights.wrapped(0, y - 1);
    const float* below = &heights.wrapped(0, y + 1);
    const float* row = &heights(0, y);
    const auto relax = [&](int x, int before, int after) {
      next(x, y) = 0.2F * (row[x] + row[before] + row[after] + above[x] + below[x] - divergence(x, y));
    };
    relax(0, width - 1, 1);
    for (int x = 1; x + 1 < width; ++x) relax(x, x - 1, x + 1);
    relax(width - 1, width - 2, 0);
  };
  for (int sweep = 0; sweep < (cell > 1 ? 12 : 8); ++sweep) {
    parallel_for(height, relax_row, 16);
    std::swap(heights, next);
  }
  return heights;
}

}  // namespace

FloatGrid integrated_slopes(const FloatGrid& right, const FloatGrid& down) {
  int levels = 0;
  while (std::max(right.width, right.height) >> levels > 160 && std::min(right.width, right.height) >> levels > 8)
    ++levels;
  return heights_from(right, down, 1, levels);
}

bool is_down_reversed(const FloatGrid& right, const FloatGrid& down) {
  // A gradient has no curl: the two mixed derivatives are equal.
  double product = 0;
  double squares = 0;
  for (int y = 1; y + 1 < right.height; y += 5) {
    for (int x = 1; x + 1 < right.width; x += 3) {
      const V2f mixed(right(x, y + 1) - right(x, y - 1), down(x + 1, y) - down(x - 1, y));
      product += mixed.x * mixed.y;
      squares += mixed.length2() / 2;
    }
  }
  return product < -0.2 * squares;
}

}  // namespace patina
