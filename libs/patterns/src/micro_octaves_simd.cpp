#include "micro_kernels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "micro_octaves_simd.cpp"
#include <hwy/foreach_target.h>

#include "octave_blend_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

void draw_octave_lanes(std::span<const Imath::M44f> to_lattices, std::uint32_t key, MicroPatches& patches) {
  const float finest_m = *std::ranges::min_element(patches.footprint_m.values);
  std::size_t& count = patches.octave_count = 0;
  while (count < micro_octaves && micro_octave_m(count) > 0.3F * finest_m) ++count;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const Vectors position = load(patches.position, first) + load(patches.shift, first);
    const Floats per_footprint = floats(1) / load(patches.footprint_m, first);
    // Each octave is bent by the one before, or its cubes would show.
    Vectors bend = vectors(V3f(0));
    for (std::size_t octave = 0; octave < count; ++octave) {
      const FourNoises noises = value_noises(placed(position, to_lattices[octave]) + bend, key + 0x9e37 * octave);
      bend = noises.first * floats(0.16F);
      const Floats shown = shown_share(micro_octave_m(octave), per_footprint);
      store(shown, patches.shown[octave], first);
      store(noises.first.x * shown, patches.noise[octave][0], first);
      store(noises.first.y * shown, patches.noise[octave][1], first);
      store(noises.first.z * shown, patches.noise[octave][2], first);
      store(noises.last * shown, patches.noise[octave][3], first);
    }
  }
}

void jitter_lanes(const MicroPatches& patches, const Lanes& texel_m, std::array<Lanes, 2>& shifts) {
  constexpr float reach = 0.17F;
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    const Floats per_texel = floats(1) / load(texel_m, first);
    const Floats amount =
        floats(reach) * saturated(floats(1.6F) - floats(2) * load(patches.footprint_m, first) * per_texel);
    Floats across = floats(0);
    Floats down = floats(0);
    for (std::size_t octave = 0; octave < patches.octave_count; ++octave) {
      const Floats texels = floats(micro_octave_m(octave)) * per_texel;
      const Floats weight = hn::Min(hn::Sqrt(hn::Sqrt(texels)), saturated(floats(2) - texels)) * amount;
      across = hn::MulAdd(weight, load(patches.noise[octave][octave % 2], first), across);
      down = hn::MulAdd(weight, load(patches.noise[octave][2 + octave % 2], first), down);
    }
    store(across, shifts[0], first);
    store(down, shifts[1], first);
  }
}

void share_above_lanes(const OctaveBlend& noise, const MicroPatches& patches, const Lanes& share, Lanes& above) {
  for (std::size_t first = 0; first < lane_count; first += vector_lanes)
    store(above_level(blended(noise, patches, first), hidden_variance(noise, patches, first), load(share, first)),
          above, first);
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(draw_octave_lanes);
HWY_EXPORT(jitter_lanes);
HWY_EXPORT(share_above_lanes);

void draw_octaves(std::span<const Imath::M44f> to_lattices, std::uint32_t key, MicroPatches& patches) {
  HWY_DYNAMIC_DISPATCH(draw_octave_lanes)(to_lattices, key, patches);
}

std::array<Lanes, 2> texel_jitter(const MicroPatches& patches, const Lanes& texel_m) {
  std::array<Lanes, 2> shifts;
  HWY_DYNAMIC_DISPATCH(jitter_lanes)(patches, texel_m, shifts);
  return shifts;
}

Lanes share_above(const OctaveBlend& noise, const MicroPatches& patches, const Lanes& share) {
  Lanes above;
  HWY_DYNAMIC_DISPATCH(share_above_lanes)(noise, patches, share, above);
  return above;
}

}  // namespace patina
#endif
