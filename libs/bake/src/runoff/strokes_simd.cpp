#include "runoff/strokes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runoff/strokes_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Strokes::Sum sum_strokes(const Strokes::Block* all, std::span<const std::uint32_t> blocks, const V3f& position,
                         const V3f& normal, float part, float ramp_m, float depth_m) {
  using enum Strokes::Field;
  const hn::CappedTag<float, Strokes::lanes> d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  const auto one = constant(1), half = constant(0.5F);
  const auto per_ramp = constant(1 / ramp_m), shallowness = constant(1 / square(depth_m));
  auto sum = hn::Zero(d), from_source = hn::Zero(d);
  for (const std::uint32_t block : blocks) {
    for (std::size_t lane = 0; lane < Strokes::lanes; lane += hn::Lanes(d)) {
      const auto load = [&](int field) HWY_ATTR { return hn::Load(d, &all[block].values[field][lane]); };
      const auto dot = [&](int field, auto a, auto b, auto c) HWY_ATTR {
        return hn::MulAdd(a, load(field), hn::MulAdd(b, load(field + 1), c * load(field + 2)));
      };
      const auto dx = load(x) - constant(position.x), dy = load(y) - constant(position.y),
                 dz = load(z) - constant(position.z);
      const auto along = dot(along_x, dx, dy, dz), above = dot(normal_x, dx, dy, dz);
      const auto aside2 = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, dz * dz)) - hn::MulAdd(along, along, above * above);
      const auto profile =
          hn::ZeroIfNegative(one - hn::MulAdd(hn::Abs(aside2), load(narrowness), above * above * shallowness));
      const auto ends =
          hn::Min(hn::NegMulAdd(hn::Abs(along), per_ramp, hn::MulAdd(load(ramps), half, half)), load(ramps));
      // Water wraps round a corner, but doesn't reach the far side of a sheet.
      const auto facing = dot(normal_x, constant(2 * normal.x), constant(2 * normal.y), constant(2 * normal.z)) + half;
      const auto water = profile * profile * hn::Min(hn::ZeroIfNegative(ends), one) *
                         hn::Min(hn::ZeroIfNegative(facing), one) * load(height);
      sum = sum + water;
      from_source = from_source + hn::IfThenElseZero(load(source) == constant(part), water);
    }
  }
  return {hn::GetLane(hn::SumOfLanes(d, sum)), hn::GetLane(hn::SumOfLanes(d, from_source))};
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sum_strokes);

Strokes::Sum Strokes::flux_at(std::span<const std::uint32_t> blocks, const V3f& position, const V3f& normal,
                              std::uint16_t part) const {
  return HWY_DYNAMIC_DISPATCH(sum_strokes)(blocks_.get(), blocks, position, normal, part, ramp_m_, depth_m_);
}

}  // namespace patina
#endif
