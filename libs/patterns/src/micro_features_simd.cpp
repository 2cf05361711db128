// The kernel that draws a feature of any form.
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

void draw_feature_lanes(const KeyedFeature& keyed, const MicroPatches& at, const ZoneShare& marked,
                        DrawnFeature& drawn) {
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
    store(pattern.value, drawn.value, first);
    store(pattern.hue, drawn.hue, first);
    store(pattern.height, drawn.height, first);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(draw_feature_lanes);
HWY_EXPORT(mean_stamp_lanes);

StampMean mean_stamp(const PatternKind& kind) {
  return HWY_DYNAMIC_DISPATCH(mean_stamp_lanes)(kind);
}

void draw_feature(const KeyedFeature& keyed, const MicroPatches& patches, const ZoneShare& marked,
                  DrawnFeature& drawn) {
  HWY_DYNAMIC_DISPATCH(draw_feature_lanes)(keyed, patches, marked, drawn);
}

}  // namespace patina
#endif
