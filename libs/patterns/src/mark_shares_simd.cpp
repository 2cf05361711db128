// How much of a patch marks cover at a dose.
#include "mark_tables.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mark_shares_simd.cpp"
#include <hwy/foreach_target.h>

#include "lattice_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// The step of a patch that has had no dose.
constexpr float no_dose = -1e4F;

/// In the row of a table that starts at `row`, and has `steps` + 1 values.
HWY_INLINE Floats looked_up(const std::vector<float>& table, int steps, Floats step, Floats row) {
  const Floats bounded = clamped(step, 0, static_cast<float>(steps) - 0.001F);
  const Floats below = hn::Floor(bounded);
  const auto index = hn::ConvertTo(IntTag(), below + row);
  return mixed(hn::GatherIndex(FloatTag(), table.data(), index), hn::GatherIndex(FloatTag(), table.data() + 1, index),
               bounded - below);
}

void localise_dose(const MarkField::Tables& tables, const MarkSamples& samples, const Lanes& doses, LocalDose& local) {
  const MarkLaw& law = tables.law;
  const Floats zero = floats(0);
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const auto has_dose = load(doses, first) > floats(least_dose);
    const Floats dose = hn::IfThenElse(has_dose, load(doses, first), floats(least_dose));
    const Bits above = hn::BitCast(BitsTag(), dose) - bits(std::bit_cast<std::uint32_t>(least_dose));
    Floats mark = hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), above)) * floats(1.0F / bits_a_step);
    Floats hazed = mark;
    if (law.clumping > 0 || law.joints != 0) {
      const Floats probit = looked_up(tables.probits, dose_steps, mark, zero);
      const auto step_at = [&](Floats own) HWY_ATTR {
        return looked_up(tables.steps, probit_steps, (own + floats(widest_probit)) * floats(steps_a_probit), zero);
      };
      mark = step_at(hn::MulAdd(probit, load(samples.gain, first), load(samples.clump, first)));
      if (law.haze > 0) {
        hazed =
            step_at(hn::MulAdd(probit, floats(std::sqrt(1 + square(law.clumping))), load(samples.haze_clump, first)) *
                    floats(1 / std::sqrt(1 + haze_blur * square(law.clumping))));
      }
    }
    store(hn::IfThenElse(hn::And(has_dose, mark > zero), mark, floats(no_dose)), local.mark, first);
    if (law.haze == 0) continue;
    const Floats hazy = exponential(hazed * floats(std::numbers::ln2_v<float> / steps_a_doubling) +
                                    floats(std::log(least_dose * law.haze)));
    store(hn::IfThenElseZero(has_dose, hazy / (floats(1) + hazy)), local.haze, first);
  }
}

void level_lanes(const MarkField::Tables& tables, const Lanes& steps, Lanes& levels) {
  for (std::size_t first = 0; first < lane_count; first += vector_lanes)
    store(looked_up(tables.levels, dose_steps, load(steps, first), floats(0)), levels, first);
}

HWY_INLINE Floats resolved_cover(const MarkLaw& law, const Vectors& arrival, Floats level, Floats softness) {
  // Even a point's edge is not quite a step, so that nothing jumps with age.
  const Floats half = softness * floats(0.5F);
  const Floats edge = half + floats(0.01F);
  const Floats first = saturated((level - arrival.x) / (arrival.y - arrival.x + edge));
  const Floats second = saturated((level - arrival.y - half) / (arrival.z - arrival.y + edge));
  // A mark's area grows evenly with the level. So does the square of a scratch's width.
  return ((law.stretch >= 4 ? hn::Sqrt(first) : first) + second) * floats(0.5F);
}

void share_zone(const MarkField::Tables& tables, const MarkSamples& samples, const LocalDose& local,
                const MarkZone& zone, ZoneShare& share) {
  const Floats zero = floats(0);
  const Floats one = floats(1);
  const std::vector<float>& mean_covers = tables.mean_covers[zone.bleeds ? 1 : 0];
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const Floats own = load(local.mark, first);
    const auto has_dose = own > zero;
    if (hn::AllFalse(FloatTag(), has_dose)) continue;
    const Floats step = hn::MulAdd(load(samples.lag, first), floats(zone.lead * steps_a_doubling), own);
    const Vectors arrival = load(zone.bleeds ? samples.bleed : samples.mark, first);
    const Floats level = looked_up(tables.levels, dose_steps, step, zero);
    const Floats row = load(samples.unresolved, first) * floats(dose_steps + 1);
    const bool has_mean = any_positive(row);
    if (!has_mean && !any_positive(level - arrival.x)) continue;
    const auto with_unresolved = [&](Floats cover, Floats at) HWY_ATTR {
      return has_mean ? hn::MulAdd(one - cover, looked_up(mean_covers, dose_steps, at, row), cover) : cover;
    };
    const Floats resolved = resolved_cover(tables.law, arrival, level, zero);
    const Floats cover = hn::IfThenElseZero(has_dose, with_unresolved(resolved, step));
    store(cover, share.cover, first);
    store(cover, share.mean, first);
    if (zone.softness == 0) continue;

    // The thickness rises with the square of the way in, which gives a stain its faint skirt.
    const float width = zone.softness * steps_a_doubling;
    const Floats softness = level - looked_up(tables.levels, dose_steps, step - floats(width), zero);
    const Floats way_in = resolved_cover(tables.law, arrival, level, softness);
    const Floats inside = way_in * way_in / hn::Max(resolved, floats(1e-12F));
    store(hn::Min(cover, with_unresolved(inside, step - floats(0.63F * width))), share.mean, first);
  }
  for (std::size_t first = 0; first < lane_count && zone.bleeds && tables.law.haze > 0; first += vector_lanes) {
    for (Lanes* lanes : {&share.cover, &share.mean})
      store(mixed(load(*lanes, first), one, load(local.haze, first)), *lanes, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(localise_dose);
HWY_EXPORT(level_lanes);
HWY_EXPORT(share_zone);

Lanes levels_at(const MarkField::Tables& tables, const Lanes& steps) {
  Lanes levels;
  HWY_DYNAMIC_DISPATCH(level_lanes)(tables, steps, levels);
  return levels;
}

LocalDose MarkField::local_dose(const MarkSamples& samples, const Lanes& dose) const {
  LocalDose local;
  HWY_DYNAMIC_DISPATCH(localise_dose)(*tables_, samples, dose, local);
  return local;
}

ZoneShare MarkField::share(const MarkSamples& samples, const LocalDose& dose, const MarkZone& zone) const {
  ZoneShare share;
  HWY_DYNAMIC_DISPATCH(share_zone)(*tables_, samples, dose, zone, share);
  return share;
}

}  // namespace patina
#endif
