// The sparse forms, and what any form does to a material.
#include "micro_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "micro_features_simd.cpp"
#include <hwy/foreach_target.h>

#include "cell_forms_simd.h"
#include "noise_forms_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

Pattern marks(const FeatureView& at) {
  const Floats value = at.marked - floats(at.keyed.feature.cover);
  return {value, at.marked * at.noise(at.keyed.hue), value};
}

/// Balls, each within its own cube, which the surface cuts at any height. Most are small.
Pattern balls(const FeatureView& at) {
  constexpr float mean_volume = 0.097F;  // of a ball, with the radii below
  const Floats chance = hn::Min(floats(at.keyed.feature.cover) * at.density, floats(1));
  Pattern pattern = no_pattern();
  Floats footprint = at.footprint * floats(1 / 1.25F);
  if (!any_positive(floats(0.9F) - footprint)) return pattern;
  // A flat wall would cut the lattice in even bands, so it is taken for a wavy one.
  const Vectors position =
      (at.position() + at.normal() * (at.noise(at.keyed.cluster) * floats(at.keyed.feature.size_m))) *
      floats(1 / 1.25F);
  float size = 1;
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(2) - footprint * floats(1 / 0.45F));
    if (!any_positive(shown)) break;
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Bits traits = mix_lanes(hash);
    const Floats radius = hn::MulAdd(field<3>(hash), floats(0.13F), floats(0.27F));
    const Floats room = floats(0.5F) - radius;
    const Vectors offset = vector_field(hash) * room + vectors(V3f(0.5F)) - cube.within;
    const Floats distance2 = dot(offset, offset);
    const Floats there = saturated((chance - hn::Abs(field<0>(traits))) * floats(30) + floats(0.5F)) * shown;
    const Floats inside = saturated((radius - hn::Sqrt(distance2)) / footprint + floats(0.5F)) * there;
    const Floats mean = floats(mean_volume * at.keyed.feature.cover) * shown;
    pattern.value += inside * hn::MulAdd(field<1>(traits), floats(0.5F), floats(1)) - mean;
    pattern.hue += inside * field<2>(traits) * floats(1.73F);
    const Floats dome = saturated(floats(1) - distance2 / (radius * radius + footprint * footprint * floats(0.25F)));
    pattern.height += (dome * there - mean * floats(0.4F)) * floats(size);
    footprint *= floats(at.kind.size_ratio);
    size /= static_cast<float>(at.kind.size_ratio);
  }
  return pattern;
}

/// Splits along its axis, each within its own long cube, which taper to both ends.
Pattern splits(const FeatureView& at) {
  const Vectors across = cross(at.axis(), at.normal());
  const Vectors position = at.position();
  const Floats chance = floats(at.keyed.feature.cover) * at.density;
  Floats footprint = at.footprint;
  Floats sum = floats(0);
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Floats shown = saturated(floats(2) - footprint * floats(4));
    if (!any_positive(shown)) break;
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Vectors offset = cube.within - vectors(V3f(0.5F));
    const Vectors sideways = turned(across, to_lattice);
    const Floats aside = dot(offset, sideways) / hn::Sqrt(dot(sideways, sideways) + floats(1e-6F));
    const Floats width = hn::MulAdd(field<1>(hash), floats(0.55 * at.kind.width), floats(at.kind.width)) *
                         saturated(floats(1) - dot(offset, offset) * floats(4));
    const Floats there = saturated((chance - hn::Abs(field<0>(hash))) * floats(10));
    sum += on_line(hn::Abs(aside + field<2>(hash) * floats(0.15F)), width, footprint) * there * shown;
    footprint *= floats(at.kind.size_ratio);
  }
  return {saturated(sum), floats(0), saturated(sum)};
}

/// Where the surface cuts discs that lie any way, each within its own cube.
Pattern cuts(const FeatureView& at) {
  const Floats chance = floats(at.keyed.feature.cover) * at.density;
  Floats footprint = at.footprint;
  if (!any_positive(floats(0.2F) - footprint)) return no_pattern();
  const Vectors position = at.position();
  const Floats depth = saturated(floats(0.7F) + at.noise(at.keyed.value) * floats(0.5F));
  Floats sum = floats(0);
  for (const Imath::M44f& to_lattice : at.keyed.to_lattices) {
    const Cube cube = cube_at(placed(position, to_lattice), at.keyed.key);
    const Bits hash = cube.corner(0);
    const Bits traits = mix_lanes(hash);
    const Vectors normal = turned(at.normal(), to_lattice);
    const Vectors facing = vector_field(hash);
    const Floats out = dot(facing, normal);
    const Vectors offset = cube.within - vectors(V3f(0.5F));
    const Floats slant2 = dot(facing, facing) - out * out / dot(normal, normal);
    const Floats distance =
        hn::Abs(dot(offset, facing) + field<3>(hash) * floats(0.2F)) / hn::Sqrt(hn::Max(slant2, floats(1e-4F)));
    const Floats there = saturated((chance - hn::Abs(field<0>(traits))) * floats(10));
    const Floats taper = saturated(floats(2) - dot(offset, offset) * floats(8));
    const Floats width =
        hn::MulAdd(field<1>(traits), floats(0.67 * at.kind.width), floats(at.kind.width)) * taper * depth;
    sum += on_line(distance, width, footprint) * there * saturated(floats(2) - footprint * floats(10));
    footprint *= floats(at.kind.size_ratio);
  }
  return {sum, floats(0), sum};
}

void add_feature_lanes(const KeyedFeature& keyed, const MicroPatches& at, const ZoneShare& marked,
                       const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  // In the order of `PatternForm`.
  constexpr std::array forms{noise, patches, strokes, rings, facets, plates, lumps, net, balls, splits, cuts, marks};
  const MicroFeature& feature = keyed.feature;
  const PatternKind& kind = *feature.kind;
  const bool is_noise = kind.form <= PatternForm::facets && kind.form != PatternForm::patches;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    // A square is skewed as real crowding is, and has a known mean.
    const float spread = feature.clustering * (is_noise ? 0.3F : 0.9F);
    const Floats root = hn::MulAdd(blended(keyed.cluster, at, first), floats(spread), floats(1));
    const Pattern pattern = forms[static_cast<int>(kind.form)](
        {keyed, kind, at, first, load(at.footprint_m, first) * floats(1 / feature.size_m),
         root * root * floats(1 / (1 + square(spread))), load(marked.cover, first)});

    const Floats share = load(strength, first);
    const auto scale = [&](Lanes& factor, float by_value, float by_hue) HWY_ATTR {
      const Floats change = (pattern.value * floats(by_value) + pattern.hue * floats(by_hue)) * share;
      store(load(factor, first) * hn::Max(floats(1) + change, floats(0.03F)), factor, first);
    };
    for (int c = 0; c < 3; ++c) scale(detail.tint[c], feature.contrast[c], feature.hue[c]);
    scale(detail.roughness, feature.roughness, 0);
    scale(detail.thickness, feature.thickness, 0);
    scale(detail.holds, feature.holds, 0);
    const Floats height = hn::Min(floats(feature.height_um), load(tallest_um, first)) * floats(kind.sinks ? -1 : 1);
    store(load(detail.height_um, first) + pattern.height * height * share, detail.height_um, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(add_feature_lanes);

void add_feature(const KeyedFeature& keyed, const MicroPatches& patches, const ZoneShare& marked,
                 const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  HWY_DYNAMIC_DISPATCH(add_feature_lanes)(keyed, patches, marked, tallest_um, strength, detail);
}

}  // namespace patina
#endif
