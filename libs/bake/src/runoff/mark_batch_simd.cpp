#include "runoff/mark_batch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runoff/mark_batch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The kernel is (1 - r²)² on each mark's ellipse, whose integral is a third of the ellipse's area.
float sum_marks(const std::vector<MarkBatch::Block>& blocks, const V3f& position, const V3f& normal) {
  using enum MarkBatch::Field;
  const hn::CappedTag<float, MarkBatch::lanes> d;
  const auto constant = [&](float value) HWY_ATTR { return hn::Set(d, value); };
  const auto one = constant(1);
  auto sum = hn::Zero(d);
  for (const MarkBatch::Block& block : blocks) {
    for (std::size_t lane = 0; lane < MarkBatch::lanes; lane += hn::Lanes(d)) {
      const auto load = [&](MarkBatch::Field field) HWY_ATTR { return hn::Load(d, &block.fields[field][lane]); };
      const auto dx = load(x) - constant(position.x), dy = load(y) - constant(position.y),
                 dz = load(z) - constant(position.z);
      const auto distance2 = hn::MulAdd(dx, dx, hn::MulAdd(dy, dy, dz * dz));
      const auto along = hn::MulAdd(dx, load(along_x), hn::MulAdd(dy, load(along_y), dz * load(along_z)));
      const auto inside = hn::ZeroIfNegative(hn::NegMulAdd(distance2, load(narrowness), hn::MulAdd(along, along, one)));
      // Water wraps round a corner, but doesn't reach the far side of a sheet.
      const auto facing = hn::MulAdd(load(normal_x), constant(2 * normal.x),
                                     hn::MulAdd(load(normal_y), constant(2 * normal.y),
                                                hn::MulAdd(load(normal_z), constant(2 * normal.z), constant(0.5F))));
      sum = hn::MulAdd(inside * inside, hn::Min(hn::ZeroIfNegative(facing), one) * load(height), sum);
    }
  }
  return hn::GetLane(hn::SumOfLanes(d, sum));
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(sum_marks);

float MarkBatch::flux_at(const V3f& position, const V3f& normal) const {
  return HWY_DYNAMIC_DISPATCH(sum_marks)(blocks_, position, normal);
}

}  // namespace patina
#endif
