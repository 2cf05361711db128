#pragma once

#include <Imath/ImathMatrix.h>

#include <vector>

#include "patina/core/srgb.h"
#include "patina/core/texel_pair.h"
#include "patina/core/vectors.h"

namespace patina {

inline constexpr int max_image_size = 32'768;  ///< pixels a side

/// Pixels in rows from the top. 1 channel is grey, 2 are grey and alpha, 3 are RGB and 4 are RGBA.
struct Image {
  int width = 0;
  int height = 0;
  int channels = 0;
  std::vector<float> values;      ///< interleaved; as the file had them, with integers scaled to 0..1
  bool is_linear = false;         ///< it came from a floating-point file, so its colours have no sRGB curve
  bool is_eight_bit = false;      ///< it came from a file with at most 256 levels
  bool is_premultiplied = false;  ///< if its values are colours, they have been multiplied by its alpha
  Imath::M33f to_rec709;          ///< from the primaries that its file states, as `colour * to_rec709`

  Image() = default;
  Image(int columns, int rows, int channel_count, float value = 0);

  std::size_t pixel_count() const { return static_cast<std::size_t>(width) * height; }
  float* at(int x, int y) { return &values[(static_cast<std::size_t>(y) * width + x) * channels]; }
  const float* at(int x, int y) const { return &values[(static_cast<std::size_t>(y) * width + x) * channels]; }

  /// Grey fills R, G and B, and a missing alpha is 1.
  V4f rgba(int x, int y) const {
    const float* p = at(x, y);
    if (channels < 3) return {p[0], p[0], p[0], channels == 2 ? p[1] : 1};
    return {p[0], p[1], p[2], channels == 4 ? p[3] : 1};
  }
};

/// Throws if an `Image` would be past the limit, or past the memory.
void check_image_size(int width, int height, int channels);

/// As `Image::rgba`, between pixels. V is up: pixel (x, y) is at u = (x + 0.5) / width, v = 1 - (y + 0.5) / height.
V4f sample_bilinear(const Image& image, V2f uv, TextureWrap wrap = TextureWrap::repeat);

/// Divides the colours by alpha, if the image `is_premultiplied`. Those whose alpha is 0 stay as they are.
inline void unpremultiply(Image& image) {
  for (std::size_t i = 0; image.is_premultiplied && i < image.values.size(); i += image.channels) {
    const float alpha = image.values[i + image.channels - 1];
    for (int c = 0; c + 1 < image.channels && alpha > 0; ++c) image.values[i + c] /= alpha;
  }
  image.is_premultiplied = false;
}

/// The image as straight, linear Rec.709: takes the sRGB curve off all channels but alpha, unless it `is_linear`
/// already.
Image linear_colours(Image image);

}  // namespace patina
