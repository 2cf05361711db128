#include "patina/patterns/noise.h"
#include "random_lattice.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "noise_simd.cpp"
#include <hwy/foreach_target.h>

#include "lattice_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

HWY_INLINE Vectors block_point(const Imath::M44f& to_lattice, const BlockPoints& points, std::size_t i) {
  const FloatTag d;
  return placed({hn::LoadU(d, points[0] + i), hn::LoadU(d, points[1] + i), hn::LoadU(d, points[2] + i)}, to_lattice);
}

HWY_INLINE Floats fade(Floats t) {
  return t * t * t * (t * (t * floats(6) - floats(15)) + floats(10));
}

/// Noise on the face of the cube that starts at `corner`.
HWY_INLINE Floats face_noise(const Cube& cube, int corner) {
  const auto slope = [&](int index) HWY_ATTR {
    const Imath::V3i place(index & 1, index >> 1 & 1, index >> 2);
    return dot(ten_bit_vector(cube.corner(index)), cube.within - vectors(V3f(place)));
  };
  const Floats across = fade(cube.within.x);
  return mixed(mixed(slope(corner), slope(corner + 1), across), mixed(slope(corner + 2), slope(corner + 3), across),
               fade(cube.within.y));
}

/// Adds noise whose standard deviation is `strength`.
void add_octave(const Imath::M44f& to_lattice, std::uint32_t key, float strength, const BlockPoints& points,
                float* values) {
  constexpr float own_deviation = 0.19F * 512;  // measured
  for (std::size_t i = 0; i < block_size; i += hn::Lanes(FloatTag())) {
    const Cube cube = cube_at(block_point(to_lattice, points, i), key);
    const Floats noise = mixed(face_noise(cube, 0), face_noise(cube, 4), fade(cube.within.z));
    hn::StoreU(hn::LoadU(FloatTag(), values + i) + noise * floats(strength / own_deviation), FloatTag(), values + i);
  }
}

/// The normal distribution's cumulative share, to within 0.01: an odd polynomial squashed by t / sqrt(1 + t²).
void spread_evenly(float* values) {
  for (std::size_t i = 0; i < block_size; i += hn::Lanes(FloatTag())) {
    const Floats x = hn::LoadU(FloatTag(), values + i);
    const Floats t = x * (floats(0.75F) + floats(0.17F) * x * x);
    hn::StoreU(floats(0.5F) + floats(0.5F) * t / hn::Sqrt(floats(1) + t * t), FloatTag(), values + i);
  }
}

void find_cells(const Imath::M44f& to_lattice, std::uint32_t key, const BlockPoints& points, CellBlock& cells) {
  for (std::size_t i = 0; i < block_size; i += hn::Lanes(FloatTag())) {
    const Cells found = cells_at<3>(block_point(to_lattice, points, i), key);
    hn::StoreU(hn::Sqrt(found.nearest2), FloatTag(), cells.nearest.data() + i);
    hn::StoreU(hn::Sqrt(found.second2), FloatTag(), cells.second.data() + i);
    hn::StoreU(found.nearest, BitsTag(), cells.keys.data() + i);
  }
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(add_octave);
HWY_EXPORT(spread_evenly);
HWY_EXPORT(find_cells);

namespace {

V3f cube_of(const SolidPattern& pattern) {
  return V3f(1, pattern.stretch, 1) * pattern.size_m;
}

/// Adds the octaves, scaled so that all together would have the standard deviation `strength`. Returns the
/// variance of those that show.
float add_octaves(SolidPattern pattern, int octaves, float gain, float strength, const BlockPoints& points,
                  float* values) {
  float variance = 0;
  for (int octave = 0; octave < octaves; ++octave) variance = 1 + gain * gain * variance;
  strength /= std::sqrt(variance);
  variance = 0;
  // The mean over a texel keeps about two thirds of an octave of the texel's own size.
  constexpr float gone = 0.25F;
  constexpr float whole = 1.5F;
  for (int octave = 0; octave < octaves && pattern.size_m > gone * pattern.finest_m; ++octave) {
    const std::uint32_t key = random_bits(pattern.key, octave);
    const float shown = pattern.finest_m > 0 ? smoothstep(gone, whole, pattern.size_m / pattern.finest_m) : 1;
    HWY_DYNAMIC_DISPATCH(add_octave)
    (random_lattice(key, cube_of(pattern)), key, strength * shown, points, values);
    variance += square(strength * shown);
    pattern.size_m /= 2;
    strength *= gain;
    // A streak's edge is ragged. With every octave as long as the first, a low wall would look like a bar code.
    if (pattern.stretch > 1) pattern.stretch = std::max(0.8F * pattern.stretch, 1.0F);
  }
  return variance;
}

}  // namespace

float normal_noise(const SolidPattern& pattern, int octaves, float gain, const BlockPoints& points, float* values) {
  std::fill_n(values, block_size, 0.0F);
  return add_octaves(pattern, octaves, gain, 1, points, values);
}

void fractal_noise(const SolidPattern& pattern, int octaves, float gain, const BlockPoints& points, float* values) {
  normal_noise(pattern, octaves, gain, points, values);
  HWY_DYNAMIC_DISPATCH(spread_evenly)(values);
}

void cellular_noise(const SolidPattern& pattern, float ragged, const BlockPoints& points, CellBlock& cells) {
  std::array<std::array<float, block_size>, 3> bent;
  for (int axis = 0; axis < 3; ++axis) {
    std::copy_n(points[axis], block_size, bent[axis].begin());
    SolidPattern bend = pattern;
    bend.key = random_bits(pattern.key, axis, 0);
    const float reach_m = 0.25F * ragged * pattern.size_m * (axis == 1 ? pattern.stretch : 1);
    if (ragged > 0) add_octaves(bend, 3, 0.6F, reach_m, points, bent[axis].data());
  }
  HWY_DYNAMIC_DISPATCH(find_cells)
  (random_lattice(pattern.key, cube_of(pattern)), pattern.key, {bent[0].data(), bent[1].data(), bent[2].data()}, cells);
}

}  // namespace patina
#endif
