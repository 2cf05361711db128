#pragma once

#include <cstdint>

#include "patina/core/vectors.h"
#include "patina/exemplar/pixel_grid.h"

namespace patina {

using FloatGrid = PixelGrid<float>;

/// The mean over a square that reaches `radius` pixels each way, or as far as the grid allows.
FloatGrid box_blurred(const FloatGrid& grid, int radius);

/// By means where it shrinks, and bilinear where it grows.
FloatGrid resampled(FloatGrid grid, int width, int height);

/// About as `box_blurred` twice, but quick for any radius.
FloatGrid smoothed(const FloatGrid& grid, int radius);

struct GridMoments {
  float mean = 0;
  float deviation = 0;  ///< above 0
};

GridMoments moments_of(const FloatGrid& grid);

/// Clamped and rounded.
inline std::uint8_t nearest_byte(float value) {
  return static_cast<std::uint8_t>(std::min(std::max(value + 0.5F, 0.0F), 255.0F));
}

}  // namespace patina
