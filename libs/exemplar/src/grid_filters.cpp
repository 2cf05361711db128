#include "grid_filters.h"

namespace patina {
namespace {

/// The old pixels that make one new one along an axis.
struct AxisTaps {
  std::vector<std::size_t> starts{0};  ///< by new pixel, into the others
  std::vector<int> pixels;
  std::vector<float> weights;

  AxisTaps(int from, int to) {
    // A box as wide as an old pixel interpolates linearly.
    const double ratio = static_cast<double>(from) / to;
    const double width = std::max(ratio, 1.0);
    for (int i = 0; i < to; ++i) {
      const double low = (i + 0.5) * ratio - width / 2;
      for (int pixel = static_cast<int>(std::floor(low)); pixel < low + width; ++pixel) {
        pixels.push_back((pixel + from) % from);
        weights.push_back(
            static_cast<float>((std::min<double>(pixel + 1, low + width) - std::max<double>(pixel, low)) / width));
      }
      starts.push_back(pixels.size());
    }
  }
};

void add_row(float* sums, const float* row, float weight, int width) {
  for (int x = 0; x < width; ++x) sums[x] += weight * row[x];
}

FloatGrid with_rows(const FloatGrid& grid, int height) {
  const AxisTaps taps(grid.height, height);
  FloatGrid result(grid.width, height);
  const auto fill_row = [&](int y) {
    for (std::size_t tap = taps.starts[y]; tap < taps.starts[y + 1]; ++tap)
      add_row(&result(0, y), &grid(0, taps.pixels[tap]), taps.weights[tap], grid.width);
  };
  parallel_for(height, fill_row, 16);
  return result;
}

FloatGrid with_columns(const FloatGrid& grid, int width) {
  const AxisTaps taps(grid.width, width);
  return grid_of(width, grid.height, [&](int x, int y) {
    float sum = 0;
    for (std::size_t tap = taps.starts[x]; tap < taps.starts[x + 1]; ++tap)
      sum += taps.weights[tap] * grid(taps.pixels[tap], y);
    return sum;
  });
}

/// The columns are the slow part, so they are done on the fewer rows.
FloatGrid with_size(const FloatGrid& grid, int width, int height) {
  return height < grid.height ? with_columns(with_rows(grid, height), width)
                              : with_rows(with_columns(grid, width), height);
}

}  // namespace

FloatGrid box_blurred(const FloatGrid& grid, int radius) {
  radius = std::min(radius, (std::min(grid.width, grid.height) - 1) / 2);
  const float weight = 1 / square(2 * radius + 1);
  FloatGrid result(grid.width, grid.height);
  const auto blur_row = [&](int y) {
    std::vector<float> sums(grid.width + 2 * radius);
    for (int row = y - radius; row <= y + radius; ++row)
      add_row(&sums[radius], &grid.wrapped(0, row), weight, grid.width);
    std::copy_n(sums.begin() + grid.width, radius, sums.begin());
    std::copy_n(sums.begin() + radius, radius, sums.end() - radius);
    for (int column = 0; column <= 2 * radius; ++column) add_row(&result(0, y), &sums[column], 1, grid.width);
  };
  parallel_for(grid.height, blur_row, 16);
  return result;
}

FloatGrid resampled(FloatGrid grid, int width, int height) {
  return grid.width == width && grid.height == height ? std::move(grid) : with_size(grid, width, height);
}

FloatGrid smoothed(const FloatGrid& grid, int radius) {
  if (radius <= 2) return box_blurred(grid, radius);
  const FloatGrid small = with_size(grid, std::max(grid.width / radius, 1), std::max(grid.height / radius, 1));
  return with_size(box_blurred(small, 1), grid.width, grid.height);
}

GridMoments moments_of(const FloatGrid& grid) {
  // A prime stride falls on no one column.
  constexpr std::size_t stride = 13;
  double sum = 0;
  double squares = 0;
  double count = 0;
  for (std::size_t i = 0; i < grid.values.size(); i += stride, ++count) {
    sum += grid.values[i];
    squares += square(grid.values[i]);
  }
  const double mean = sum / count;
  return {static_cast<float>(mean), static_cast<float>(std::sqrt(std::max(squares / count - mean * mean, 1e-12)))};
}

}  // namespace patina
