// What each form is given, and gives. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_FEATURE_VIEW_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_FEATURE_VIEW_SIMD_H
#undef PATINA_FEATURE_VIEW_SIMD_H
#else
#define PATINA_FEATURE_VIEW_SIMD_H
#endif

#include "octave_blend_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// A feature at some patches. Each has a mean of 0.
struct Pattern {
  Floats value, hue, height;
};

HWY_INLINE Pattern no_pattern() {
  return {floats(0), floats(0), floats(0)};
}

/// One vector's worth of patches, as a feature sees them.
struct FeatureView {
  const KeyedFeature& keyed;
  const PatternKind& kind;
  const MicroPatches& patches;
  std::size_t first;
  Floats footprint;  ///< in the feature's sizes
  Floats density;    ///< its mean is 1
  Floats marked;

  HWY_INLINE Floats noise(const OctaveBlend& blend) const { return blended(blend, patches, first); }
  HWY_INLINE Vectors normal() const { return load(patches.normal, first); }
  HWY_INLINE Vectors axis() const {
    return kind.along == PatternAxis::grain ? load(patches.grain, first) : vectors(patches.down);
  }
  HWY_INLINE Vectors bent() const {
    return load(patches.position, first) + load(patches.shift, first) +
           Vectors{noise(keyed.bend[0]), noise(keyed.bend[1]), noise(keyed.bend[2])} *
               floats(kind.bend * keyed.feature.size_m);
  }
  /// Where the pattern is read.
  HWY_INLINE Vectors position() const {
    if (kind.along == PatternAxis::level) return drawn_out(bent(), axis(), 1 / kind.stretch) * floats(1 / kind.stretch);
    return kind.stretch > 1 ? drawn_out(bent(), axis(), kind.stretch) : bent();
  }
  HWY_INLINE Cells cells() const { return cells_at<2>(placed(position(), keyed.to_lattices[0]), keyed.key); }
};

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
