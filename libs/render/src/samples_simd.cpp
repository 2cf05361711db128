#include "samples.h"

#include <bit>

#include "patina/core/random.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "samples_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using WordLanes = hn::CappedTag<std::uint32_t, packet_size>;
using Words = hn::Vec<WordLanes>;

HWY_INLINE Words words(std::uint32_t value) {
  return hn::Set(WordLanes(), value);
}

template <int Shift>
HWY_INLINE Words swap_bits(Words x, std::uint32_t mask) {
  return hn::Or(hn::And(hn::ShiftRight<Shift>(x), words(mask)), hn::ShiftLeft<Shift>(hn::And(x, words(mask))));
}

HWY_INLINE Words reverse_bits(Words x) {
  x = swap_bits<4>(swap_bits<2>(swap_bits<1>(x, 0x55555555), 0x33333333), 0x0f0f0f0f);
  return hn::RotateRight<16>(swap_bits<8>(x, 0x00ff00ff));
}

/// Each bit is flipped by a hash of those below it (Laine and Karras 2011, with Vegdahl's constants).
HWY_INLINE Words scramble(Words x, std::uint32_t seed) {
  x = hn::Xor(x, hn::Mul(x, words(0x3d20adea)));
  x = hn::Mul(hn::Add(x, words(seed)), words((seed >> 16) | 1));
  x = hn::Xor(x, hn::Mul(x, words(0x05526c56)));
  return hn::Xor(x, hn::Mul(x, words(0x53a22864)));
}

template <int Shift>
HWY_INLINE Words fold_bits(Words x, std::uint32_t mask) {
  return hn::Xor(x, hn::And(hn::ShiftRight<Shift>(x), words(mask)));
}

/// Sobol's second dimension with its bits reversed. Its matrix is Pascal's triangle modulo 2, which has five factors.
HWY_INLINE Words pascal(Words x) {
  x = fold_bits<4>(fold_bits<2>(fold_bits<1>(x, 0x55555555), 0x33333333), 0x0f0f0f0f);
  return fold_bits<16>(fold_bits<8>(x, 0x00ff00ff), 0x0000ffff);
}

HWY_INLINE void store_units(Words reversed, float* out) {
  const hn::RebindToFloat<WordLanes> floats;
  const auto top = hn::BitCast(hn::RebindToSigned<WordLanes>(), hn::ShiftRight<8>(reverse_bits(reversed)));
  hn::Store(hn::Mul(hn::ConvertTo(floats, top), hn::Set(floats, 0x1p-24F)), floats, out);
}

void fill_pairs(std::uint32_t seed, std::uint32_t first_index, SamplePairs& pairs) {
  for (std::uint32_t lane = 0; lane < packet_size; lane += hn::Lanes(WordLanes())) {
    const Words index = reverse_bits(scramble(reverse_bits(hn::Iota(WordLanes(), first_index + lane)), seed));
    store_units(scramble(index, mix_bits(seed + 1)), &pairs.x[lane]);
    store_units(scramble(pascal(index), mix_bits(seed + 2)), &pairs.y[lane]);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(fill_pairs);

PacketSamples::PacketSamples(std::uint32_t seed, int x, int y, int first, int count) {
  constexpr int tile_bits = 4;
  std::uint32_t z_order = 0;
  for (int bit = 0; bit < tile_bits; ++bit) z_order |= ((x >> bit & 1) | (y >> bit & 1) << 1) << 2 * bit;
  seed_ = random_bits(seed, x >> tile_bits, y >> tile_bits);
  first_index_ = z_order * std::bit_ceil(static_cast<std::uint32_t>(count)) + first;
}

SamplePairs PacketSamples::pairs(int dimension) const {
  SamplePairs drawn;
  HWY_DYNAMIC_DISPATCH(fill_pairs)(random_bits(seed_, dimension), first_index_, drawn);
  return drawn;
}

std::uint32_t PacketSamples::key(int lane, int dimension) const {
  return random_bits(seed_, first_index_ + lane, dimension);
}

}  // namespace patina
#endif
