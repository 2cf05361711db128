// Nothing here is parallel: a texture is built while other threads wait for it, and a thread that stole their work
// would wait for itself.
#include "mip_map.h"

#include <bit>

namespace patina {
namespace {

using Four [[gnu::vector_size(16)]] = float;

std::uint8_t to_byte(float value) {
  return static_cast<std::uint8_t>(std::lrint(saturate(value) * 255));
}

std::uint8_t to_srgb_byte(float linear) {
  constexpr int steps = 16383;
  static const auto table = [] {
    std::array<std::uint8_t, steps + 1> bytes{};
    for (int i = 0; i <= steps; ++i) bytes[i] = to_byte(srgb_from_linear(static_cast<float>(i) / steps));
    return bytes;
  }();
  return table[std::lrint(saturate(linear) * steps)];
}

}  // namespace

MipMap::MipMap(Image image, TextureScale scale)
    : is_eight_bit_(image.is_eight_bit),
      has_alpha_(image.channels % 2 == 0),
      is_colour_(scale == TextureScale::colour) {
  if (is_colour_) unpremultiply(image);
  for (int i = 0; i < 256; ++i) from_byte_[i] = is_colour_ ? linear_from_srgb(i / 255.0F) : i / 255.0F;
  Level& finest = levels_.emplace_back(Level{image.width, image.height});
  finest.bytes.reserve(is_eight_bit_ ? image.pixel_count() : 0);
  finest.halves.reserve(is_eight_bit_ ? 0 : image.pixel_count());
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const V4f stored = image.rgba(x, y);
      if (is_eight_bit_) {
        finest.bytes.push_back({to_byte(stored.x), to_byte(stored.y), to_byte(stored.z), to_byte(stored.w)});
        continue;
      }
      V3f rgb(stored.x, stored.y, stored.z);
      for (int c = 0; c < 3 && is_colour_ && !image.is_linear; ++c) rgb[c] = linear_from_srgb(rgb[c]);
      if (is_colour_) rgb *= image.to_rec709;
      append(finest, {rgb.x, rgb.y, rgb.z, stored.w});
    }
  }
  image = {};
  while (levels_.back().width > 1 || levels_.back().height > 1) levels_.push_back(halved(levels_.back()));
}

inline V4f MipMap::texel(const Level& level, std::size_t index) const {
  if (is_eight_bit_) {
    const auto& [r, g, b, a] = level.bytes[index];
    return {from_byte_[r], from_byte_[g], from_byte_[b], a * (1 / 255.0F)};
  }
  const auto& [r, g, b, a] = level.halves[index];
  return {r, g, b, a};
}

void MipMap::append(Level& level, const V4f& value) const {
  if (is_eight_bit_) {
    const auto encode = is_colour_ ? to_srgb_byte : to_byte;
    level.bytes.push_back({encode(value.x), encode(value.y), encode(value.z), to_byte(value.w)});
  } else {
    const auto encode = [](float x) { return Imath::half(std::clamp<float>(x, 0, HALF_MAX)); };
    level.halves.push_back({encode(value.x), encode(value.y), encode(value.z), encode(value.w)});
  }
}

MipMap::Level MipMap::halved(const Level& level) const {
  Level next{(level.width + 1) / 2, (level.height + 1) / 2};
  const bool is_even = level.width % 2 == 0 && level.height % 2 == 0;
  const TextureUse clamped{.wrap = {TextureWrap::clamp, TextureWrap::clamp}};
  for (int y = 0; y < next.height; ++y) {
    for (int x = 0; x < next.width; ++x) {
      const std::size_t above = 2 * (static_cast<std::size_t>(y) * level.width + x);
      const std::size_t below = above + level.width;
      append(next,
             is_even ? (texel(level, above) + texel(level, above + 1) + texel(level, below) + texel(level, below + 1)) *
                           0.25F
                     : bilinear(level, {(x + 0.5F) / next.width, 1 - (y + 0.5F) / next.height}, clamped, false));
    }
  }
  return next;
}

[[gnu::flatten]] V4f MipMap::bilinear(const Level& level, const V2f& uv, const TextureUse& use, bool is_nearest) const {
  const TexelPair x(uv.x, level.width, use.wrap[0], is_nearest);
  const TexelPair y(1 - uv.y, level.height, use.wrap[1], is_nearest);
  const auto blended = [&](const auto& texel_at) {
    const std::size_t above = static_cast<std::size_t>(y.first) * level.width;
    const std::size_t below = static_cast<std::size_t>(y.second) * level.width;
    const auto along = [&](std::size_t row) {
      const Four first = texel_at(row + x.first);
      return first + (texel_at(row + x.second) - first) * x.share;
    };
    const Four top = along(above);
    return top + (along(below) - top) * y.share;
  };
  const auto decoded = [&](std::size_t index) {
    const V4f value = texel(level, index);
    return Four{value.x, value.y, value.z, value.w};
  };
  const auto stored = [&](std::size_t index) {
    using Words [[gnu::vector_size(16)]] = int;
    const auto word = std::bit_cast<int>(level.bytes[index]);
    return __builtin_convertvector((Words{word, word >> 8, word >> 16, word >> 24} & 255), Four);
  };
  const Four value = is_eight_bit_ && !is_colour_ ? blended(stored) / 255 : blended(decoded);
  return {value[0], value[1], value[2], value[3]};
}

V4f MipMap::sample(const V2f& uv, float width_texels, const TextureUse& use) const {
  if (!(width_texels > sharp_width_texels)) return bilinear(levels_[0], uv, use, use.is_nearest);
  const float depth = std::min(std::log2(width_texels), static_cast<float>(levels_.size() - 1));
  const auto finer = static_cast<std::size_t>(depth);
  const V4f value = bilinear(levels_[finer], uv, use, false);
  return depth == finer ? value : mix(value, bilinear(levels_[finer + 1], uv, use, false), depth - finer);
}

}  // namespace patina
