#pragma once

#include <bit>
#include <cstdint>

namespace patina {

/// A map whose floats all have no more significant bits than this is stored in a quicker and smaller packing.
inline constexpr int compact_bits = 16;

/// The nearest float that has no more than this many significant bits, which packs smaller.
inline float with_leading_bits(float value, int bits) {
  const std::uint32_t last = 1U << (24 - bits);
  return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + last / 2) & ~(last - 1));
}

}  // namespace patina
