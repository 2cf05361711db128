#pragma once

#include <Imath/half.h>

#include "patina/texturing/source_materials.h"

namespace patina {

/// A footprint that rounding has made a little wider than a texel still reads that texel alone.
inline constexpr float sharp_width_texels = 1.05F;

/// An image at each half of its size, for trilinear filtering (Williams 1983). An 8-bit image stays in bytes.
class MipMap {
 public:
  MipMap(Image image, TextureScale scale);

  double texel_count() const { return static_cast<double>(levels_[0].width) * levels_[0].height; }
  bool has_alpha() const { return has_alpha_; }

  /// Linear values, as `Image::rgba` gives them, averaged over `width_texels`. V is up.
  V4f sample(const V2f& uv, float width_texels, const TextureUse& use) const;

 private:
  struct Level {
    int width = 0;
    int height = 0;
    std::vector<std::array<std::uint8_t, 4>> bytes{};
    std::vector<std::array<Imath::half, 4>> halves{};
  };

  V4f texel(const Level& level, std::size_t index) const;
  V4f bilinear(const Level& level, const V2f& uv, const TextureUse& use, bool is_nearest) const;
  void append(Level& level, const V4f& value) const;
  Level halved(const Level& level) const;

  bool is_eight_bit_;
  bool has_alpha_;
  bool is_colour_;
  std::array<float, 256> from_byte_{};
  std::vector<Level> levels_;
};

}  // namespace patina
