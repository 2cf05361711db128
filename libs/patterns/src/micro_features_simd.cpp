// The kernel that draws a feature of any form, and what that does to a material.
#include "micro_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "micro_features_simd.cpp"
#include <hwy/foreach_target.h>

#include "cell_forms_simd.h"
#include "noise_forms_simd.h"
#include "stamp_form_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

Pattern marks(const FeatureView& at) {
  const Floats value = at.marked - floats(at.keyed.feature.cover);
  return {value, at.marked * at.noise(at.keyed.hue), value};
}

void add_feature_lanes(const KeyedFeature& keyed, const MicroPatches& at, const ZoneShare& marked,
                       const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  // In the order of `PatternForm`.
  constexpr std::array forms{noise, rings, facets, patches, plates, lumps, net, stamps, marks};
  const MicroFeature& feature = keyed.feature;
  const PatternKind& kind = *feature.kind;
  const bool is_noise = kind.form <= PatternForm::facets;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    // A square is skewed as real crowding is, and has a known mean.
    const float spread = feature.clustering * (is_noise ? 0.42F : 0.9F);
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
HWY_EXPORT(mean_stamp_lanes);

StampMean mean_stamp(const PatternKind& kind) {
  return HWY_DYNAMIC_DISPATCH(mean_stamp_lanes)(kind);
}

void add_feature(const KeyedFeature& keyed, const MicroPatches& patches, const ZoneShare& marked,
                 const Lanes& tallest_um, const Lanes& strength, MicroDetail& detail) {
  HWY_DYNAMIC_DISPATCH(add_feature_lanes)(keyed, patches, marked, tallest_um, strength, detail);
}

}  // namespace patina
#endif
