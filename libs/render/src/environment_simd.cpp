#include "environment.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "environment_simd.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "lanes_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

HWY_INLINE Floats3 turned_lanes(const Floats3& v, float cosine, float sine) {
  return {all(cosine) * v.x + all(sine) * v.z, v.y, all(cosine) * v.z - all(sine) * v.x};
}

/// Which of `count` equal cells of 0..1 each share is in. Any number gives some cell.
HWY_INLINE Ints cell_of(Floats share, int count) {
  const Ints cell = hn::ConvertTo(IntTag(), share * all(static_cast<float>(count)));
  return hn::Min(hn::Max(cell, hn::Zero(IntTag())), hn::Set(IntTag(), count - 1));
}

/// Where the cell at (u, v) starts, in a grid of rows with `floats` to a cell.
HWY_INLINE Ints grid_index(Floats u, Floats v, int width, int height, int floats) {
  return (cell_of(v, height) * hn::Set(IntTag(), width) + cell_of(u, width)) * hn::Set(IntTag(), floats);
}

HWY_INLINE Floats3 gather_triple(const float* values, Ints index) {
  const FloatTag d;
  return {hn::GatherIndex(d, values, index), hn::GatherIndex(d, values + 1, index),
          hn::GatherIndex(d, values + 2, index)};
}

void pick_lights(const LightTables& tables, const V2f& turn, const SamplePairs& u, Lights& lights) {
  constexpr int floats = sizeof(LightTables::Light) / sizeof(float);
  const LightTables::Light& first = tables.lights.front();
  for (int i = 0; i < packet_size; i += lane_step) {
    const Ints index = grid_index(load(u.x, i), load(u.y, i), LightTables::side, LightTables::side, floats);
    store(turned_lanes(gather_triple(&first.direction.x, index), turn.x, turn.y), lights.direction, i);
    store(gather_triple(&first.radiance.x, index), lights.radiance, i);
    store(hn::GatherIndex(FloatTag(), &first.density, index), lights.density, i);
  }
}

void look_up_sky(const LightTables& tables, const V2f& turn, const Triples& directions, const Scalars& densities,
                 Triples& sky, Triples& ground) {
  const FloatTag d;
  const Image& map = tables.map;
  const V3f per_white = V3f(1) / (tables.white + V3f(1e-20F));
  for (int i = 0; i < packet_size; i += lane_step) {
    const Floats3 own = turned_lanes(load(directions, i), turn.x, -turn.y);
    const Floats ahead = hn::Atan(d, own.z / (hn::Abs(own.x) + all(1e-20F)));
    const Floats longitude = hn::IfThenElse(own.x < all(0), hn::CopySign(all(pi), own.z) - ahead, ahead);
    const Floats from_top = hn::Acos(d, hn::Min(hn::Max(own.y, all(-1)), all(1)));
    const Ints index =
        grid_index(longitude * all(0.5F / pi) + all(0.5F), from_top * all(1 / pi), map.width, map.height, 4);
    const Floats3 radiance = gather_triple(map.values.data(), index);
    const Floats ratio = hn::GatherIndex(d, map.values.data() + 3, index) / load(densities, i);
    store(radiance * (all(1) / (all(1) + ratio * ratio)), sky, i);
    const Floats3 albedo = radiance * all(per_white);
    store({hn::Min(albedo.x, all(1)), hn::Min(albedo.y, all(1)), hn::Min(albedo.z, all(1))}, ground, i);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(pick_lights);
HWY_EXPORT(look_up_sky);

void Environment::sample(const SamplePairs& u, Lights& lights) const {
  HWY_DYNAMIC_DISPATCH(pick_lights)(*tables_, turn_, u, lights);
}

void Environment::look_along(const Triples& directions, const Scalars& densities, Triples& sky, Triples& ground) const {
  HWY_DYNAMIC_DISPATCH(look_up_sky)(*tables_, turn_, directions, densities, sky, ground);
}

}  // namespace patina
#endif
