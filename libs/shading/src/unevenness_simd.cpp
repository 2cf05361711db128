#include "unevenness.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "unevenness_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void add_lattice_lanes(const std::array<Lanes, 3>& points, const V4f& weights, std::array<Lanes, 4>& sums) {
  const hn::CappedTag<float, lane_count> real;
  const hn::RebindToSigned<decltype(real)> whole;
  const hn::RebindToUnsigned<decltype(real)> bits;
  constexpr std::array<std::uint32_t, 3> strides{0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};
  for (std::size_t first = 0; first < lane_count; first += hn::Lanes(real)) {
    auto origin = hn::Zero(bits);
    std::array<std::array<Lanes, 2>, 3> shares;
    for (int axis = 0; axis < 3; ++axis) {
      const auto x = hn::Load(real, &points[axis].values[first]);
      const auto cell = hn::Floor(x);
      const auto t = hn::Sub(x, cell);
      const auto eased = hn::Mul(hn::Mul(t, t), hn::NegMulAdd(hn::Set(real, 2), t, hn::Set(real, 3)));
      hn::Store(hn::Sub(hn::Set(real, 1), eased), real, shares[axis][0].values.data());
      hn::Store(eased, real, shares[axis][1].values.data());
      origin = hn::Add(origin, hn::Mul(hn::BitCast(bits, hn::ConvertTo(whole, cell)), hn::Set(bits, strides[axis])));
    }
#pragma GCC unroll 8
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
      auto key = origin;
      auto share = hn::Set(real, 0x1p-31F);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        const std::uint32_t side = corner >> axis & 1;
        key = hn::Add(key, hn::Set(bits, side * strides[axis]));
        share = hn::Mul(share, hn::Load(real, shares[axis][side].values.data()));
      }
      key = hn::Mul(hn::Xor(key, hn::ShiftRight<15>(key)), hn::Set(bits, 0x2c1b3c6dU));
      key = hn::Mul(hn::Xor(key, hn::ShiftRight<12>(key)), hn::Set(bits, 0x297a2d39U));
      key = hn::Xor(key, hn::ShiftRight<15>(key));
      // Each noise takes its leading digits from another byte of the key.
#pragma GCC unroll 4
      for (int noise = 0; noise < 4; ++noise, key = hn::ShiftLeft<8>(key)) {
        float* sum = &sums[noise].values[first];
        const auto value = hn::Mul(hn::ConvertTo(real, hn::BitCast(whole, key)), share);
        hn::Store(hn::MulAdd(value, hn::Set(real, weights[noise]), hn::Load(real, sum)), real, sum);
      }
    }
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(add_lattice_lanes);

void add_lattice_noise(const std::array<Lanes, 3>& points, const V4f& weights, std::array<Lanes, 4>& sums) {
  HWY_DYNAMIC_DISPATCH(add_lattice_lanes)(points, weights, sums);
}

}  // namespace patina
#endif
