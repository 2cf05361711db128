// Sums of the patches' octaves. Highway includes this once for each target, so its guard toggles.
#if defined(PATINA_OCTAVE_BLEND_SIMD_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PATINA_OCTAVE_BLEND_SIMD_H
#undef PATINA_OCTAVE_BLEND_SIMD_H
#else
#define PATINA_OCTAVE_BLEND_SIMD_H
#endif

#include "lattice_simd.h"
#include "micro_kernels.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

HWY_INLINE Floats blended(const OctaveBlend& blend, const MicroPatches& patches, std::size_t first) {
  Floats sum = floats(0);
  for (std::size_t octave = blend.first; octave < std::min(blend.end, patches.octave_count); ++octave)
    sum = hn::MulAdd(floats(blend.weights[octave]), load(patches.noise[octave][blend.channels[octave]], first), sum);
  return sum;
}

/// Of the octaves that don't show.
HWY_INLINE Floats hidden_variance(const OctaveBlend& blend, const MicroPatches& patches, std::size_t first) {
  Floats hidden = floats(1);
  for (std::size_t octave = blend.first; octave < std::min(blend.end, patches.octave_count); ++octave) {
    const Floats shown = floats(blend.weights[octave]) * load(patches.shown[octave], first);
    hidden = hn::NegMulAdd(shown, shown, hidden);
  }
  return hidden;
}

/// The octaves that don't show are a normal spread about those that do, and the logistic curve stands in for that.
/// So the mean is `share` at any footprint.
HWY_INLINE Floats above_level(Floats noise, Floats hidden, Floats share) {
  const Floats bounded = clamped(share, 1e-6F, 1 - 1e-6F);
  const Floats odds = hn::Log(FloatTag(), bounded / (floats(1) - bounded));
  const Floats excess = (odds + floats(1.7F) * noise) / hn::Sqrt(hidden + floats(0.002F));
  return floats(1) / (floats(1) + exponential(hn::Neg(excess)));
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
