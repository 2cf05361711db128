#pragma once

#include <algorithm>
#include <cmath>

namespace patina {

enum class TextureWrap { repeat, clamp, mirror };

/// The two texels that a coordinate lies between, and how far it is towards the second.
struct TexelPair {
  int first;
  int second;
  float share;

  /// A coordinate that is no number counts as 0.
  [[gnu::always_inline]] TexelPair(float coordinate, int size, TextureWrap wrap, bool is_nearest = false) {
    if (coordinate < 0 || coordinate >= 1) {
      if (wrap == TextureWrap::repeat) coordinate -= std::floor(coordinate);
      if (wrap == TextureWrap::mirror) coordinate = std::abs(coordinate - 2 * std::floor(coordinate / 2 + 0.5F));
    }
    const float position = (coordinate > 0 ? std::min(coordinate, 1.0F) : 0) * size - 0.5F;
    first = static_cast<int>(position + 1) - 1;
    second = first + 1;
    share = position - first;
    if (is_nearest) share = share < 0.5F ? 0 : 1;
    if (first < 0) first = wrap == TextureWrap::repeat ? size - 1 : 0;
    if (second >= size) second = wrap == TextureWrap::repeat ? 0 : size - 1;
  }
};

}  // namespace patina
