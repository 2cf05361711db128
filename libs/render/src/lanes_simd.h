// Arithmetic on lanes, for each of Highway's targets. A vector may be narrower than 16 lanes, so a kernel steps through
// them by `lane_step`.
#if defined(PATINA_LANES_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_LANES_SIMD_H
#undef PATINA_LANES_SIMD_H
#else
#define PATINA_LANES_SIMD_H
#endif

#include <hwy/highway.h>

#include "lanes.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, packet_size>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Flags = hn::Mask<FloatTag>;

inline constexpr int lane_step = hn::MaxLanes(FloatTag());

struct Floats3 {
  Floats x;
  Floats y;
  Floats z;
};

HWY_INLINE Floats all(float value) {
  return hn::Set(FloatTag(), value);
}

HWY_INLINE Floats3 all(const V3f& value) {
  return {all(value.x), all(value.y), all(value.z)};
}

HWY_INLINE Floats load(const Scalars& lanes, int first) {
  return hn::LoadU(FloatTag(), &lanes[first]);
}

HWY_INLINE Floats3 load(const Triples& triples, int first) {
  return {load(triples[0], first), load(triples[1], first), load(triples[2], first)};
}

HWY_INLINE void store(Floats values, Scalars& lanes, int first) {
  hn::StoreU(values, FloatTag(), &lanes[first]);
}

HWY_INLINE void store(const Floats3& values, Triples& triples, int first) {
  store(values.x, triples[0], first);
  store(values.y, triples[1], first);
  store(values.z, triples[2], first);
}

HWY_INLINE Flags flags_of(LaneSet lanes, int first) {
  const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(lanes >> first),
                                 static_cast<std::uint8_t>(lanes >> (first + 8))};
  return hn::LoadMaskBits(FloatTag(), bytes);
}

HWY_INLINE LaneSet lanes_of(Flags flags, int first) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(FloatTag(), flags, bytes);
  return static_cast<LaneSet>(bytes[0] | bytes[1] << 8) << first;
}

HWY_INLINE Floats3 operator+(const Floats3& a, const Floats3& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

HWY_INLINE Floats3 operator*(const Floats3& a, const Floats3& b) {
  return {a.x * b.x, a.y * b.y, a.z * b.z};
}

HWY_INLINE Floats3 operator*(const Floats3& a, Floats b) {
  return {a.x * b, a.y * b, a.z * b};
}

/// Zero in the other lanes, whatever they held.
HWY_INLINE Floats3 only(Flags flags, const Floats3& a) {
  return {hn::IfThenElseZero(flags, a.x), hn::IfThenElseZero(flags, a.y), hn::IfThenElseZero(flags, a.z)};
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
