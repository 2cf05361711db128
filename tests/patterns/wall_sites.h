#pragma once

#include "patina/patterns/site_marks.h"

namespace patina::test {

/// The sites of an upright square that faces +Z, row by row from the top.
struct WallSites {
  int side;
  float texel_m;
  RestFrame frame{Imath::M44d()};
  std::array<std::vector<float>, 3> positions;
  std::array<std::vector<float>, 3> normals;
  std::vector<float> areas_m2;

  WallSites(int texels, float side_m, bool as_points = false)
      : side(texels), texel_m(side_m / static_cast<float>(texels)) {
    for (int site = 0; site < side * side; ++site) {
      const V3f position = V3f(Imath::V3i(site % side, -(site / side), 0)) + V3f(0.5F, -0.5F, 0);
      for (int axis = 0; axis < 3; ++axis) {
        positions[axis].push_back(position[axis] * texel_m);
        normals[axis].push_back(axis == 2 ? 1 : 0);
      }
      areas_m2.push_back(as_points ? 0 : square(texel_m));
    }
  }

  PatternSites sites() const {
    return {{positions[0], positions[1], positions[2]},
            {normals[0], normals[1], normals[2]},
            areas_m2,
            [this](std::size_t /*site*/) -> const RestFrame& { return frame; }};
  }
};

/// A number for each site of a wall.
struct WallImage {
  int side;
  std::vector<float> values = std::vector<float>(static_cast<std::size_t>(side) * side + lane_count);

  float at(int x, int y) const { return values[y * side + x]; }
  void set(std::size_t first, const Lanes& lanes) { std::ranges::copy(lanes.values, &values[first]); }

  /// Of a block of texels.
  float mean(int left, int top, int size) const {
    double sum = 0;
    for (int i = 0; i < size * size; ++i) sum += at(left + i % size, top + i / size);
    return static_cast<float>(sum / size / size);
  }
  float mean() const { return mean(0, 0, side); }

  /// Of the values with those that lie this far to the right and below.
  float correlation(int right, int down) const {
    const float middle = mean();
    double both = 0;
    double own = 0;
    for (int y = 0; y + down < side; ++y) {
      for (int x = 0; x + right < side; ++x) {
        both += (at(x, y) - middle) * (at(x + right, y + down) - middle);
        own += square(at(x, y) - middle);
      }
    }
    return static_cast<float>(both / own);
  }

  /// The share of the variance of the finer image's means that this one misses.
  float error_beside(const WallImage& fine) const {
    const int size = fine.side / side;
    const float middle = fine.mean();
    double error = 0;
    double variance = 0;
    for (int i = 0; i < side * side; ++i) {
      const float pooled = fine.mean(i % side * size, i / side * size, size);
      error += square(values[i] - pooled);
      variance += square(pooled - middle);
    }
    return static_cast<float>(error / variance);
  }
};

}  // namespace patina::test
