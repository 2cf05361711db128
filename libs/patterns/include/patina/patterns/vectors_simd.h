// Highway includes this once for each instruction set, so its guard toggles.
#if defined(PATINA_VECTORS_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_VECTORS_SIMD_H
#undef PATINA_VECTORS_SIMD_H
#else
#define PATINA_VECTORS_SIMD_H
#endif

#include "patina/patterns/mix_bits_simd.h"
#include "patina/patterns/patches.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {
inline namespace lattice {

static_assert(hn::MaxLanes(FloatTag()) <= lane_count);
inline constexpr std::size_t vector_lanes = hn::MaxLanes(FloatTag());

struct Vectors {
  Floats x, y, z;

  HWY_INLINE Vectors operator+(const Vectors& b) const { return {x + b.x, y + b.y, z + b.z}; }
  HWY_INLINE Vectors operator-(const Vectors& b) const { return {x - b.x, y - b.y, z - b.z}; }
  HWY_INLINE Vectors operator*(Floats b) const { return {x * b, y * b, z * b}; }
  HWY_INLINE Vectors operator*(const Vectors& b) const { return {x * b.x, y * b.y, z * b.z}; }
};

HWY_INLINE Floats dot(const Vectors& a, const Vectors& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE Vectors vectors(const V3f& v) {
  return {floats(v.x), floats(v.y), floats(v.z)};
}

HWY_INLINE Floats load(const Lanes& lanes, std::size_t first) {
  return hn::LoadU(FloatTag(), &lanes.values[first]);
}

HWY_INLINE Vectors load(const LaneVectors& lanes, std::size_t first) {
  return {load(lanes[0], first), load(lanes[1], first), load(lanes[2], first)};
}

HWY_INLINE void store(Floats values, Lanes& lanes, std::size_t first) {
  hn::StoreU(values, FloatTag(), &lanes.values[first]);
}

HWY_INLINE void store(const Vectors& values, LaneVectors& lanes, std::size_t first) {
  store(values.x, lanes[0], first);
  store(values.y, lanes[1], first);
  store(values.z, lanes[2], first);
}

HWY_INLINE bool any_positive(Floats x) {
  return !hn::AllFalse(FloatTag(), x > floats(0));
}

}  // namespace lattice
}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
