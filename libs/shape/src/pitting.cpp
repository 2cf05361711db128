#include "pitting.h"

#include <vector>

#include "patina/core/random.h"

namespace patina {
namespace {

constexpr int pit_lattice_side = 32;

/// The finest are weak, or crumbs would hang in the holes. Their squares sum to 1.
constexpr std::array<float, 7> pit_strengths{0.6F, 0.49F, 0.41F, 0.335F, 0.265F, 0.185F, 0.115F};

/// The mean and the deviation of the size of the value noise below, whose lattice is even over -1..1.
constexpr float folded_mean = 0.303F;
constexpr float folded_deviation = 0.212F;
/// So an octave lies within these, in its own deviations.
constexpr float highest_octave = folded_mean / folded_deviation;
constexpr float lowest_octave = (folded_mean - 1) / folded_deviation;

const std::vector<float>& pit_lattice() {
  static const std::vector<float> lattice = [] {
    std::vector<float> values(pit_lattice_side * pit_lattice_side * pit_lattice_side);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = 2 * random_unit(name_key("pitting"), i) - 1;
    return values;
  }();
  return lattice;
}

constexpr std::size_t quantile_steps = 256;

/// Of the sum of the octaves, which is not quite normal.
const std::vector<float>& pit_quantiles() {
  static const std::vector<float> quantiles = [] {
    constexpr std::size_t per_step = 64;
    const Pitting pitting(0, 1);
    std::vector<float> values(quantile_steps * per_step);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = pitting.at(V3f(random_unit(1, i), random_unit(2, i), random_unit(3, i)) * 100, 0);
    std::ranges::sort(values);
    std::vector<float> levels{-Pitting::bound};
    for (std::size_t step = 1; step < quantile_steps; ++step) levels.push_back(values[step * per_step]);
    levels.push_back(Pitting::bound);
    return levels;
  }();
  return quantiles;
}

}  // namespace

Pitting::Pitting(std::uint32_t key, float largest_m) : largest_m_(largest_m) {
  for (std::size_t i = 0; i < octave_count; ++i) {
    const auto draw = [&](int first) {
      return V3f(random_unit(key, i, first), random_unit(key, i, first + 1), random_unit(key, i, first + 2));
    };
    const Frame frame((draw(0) + V3f(0.3F)).normalized());
    const float per_m = std::ldexp(1 / largest_m, static_cast<int>(i));
    axes_[i] = {frame.x * per_m, frame.y * per_m, frame.z * per_m};
    shifts_[i] = draw(3) * pit_lattice_side;
  }
}

float Pitting::octave(std::size_t index, const V3f& point) const {
  const float* lattice = pit_lattice().data();
  std::array<std::array<int, 2>, 3> offsets{};
  V3f t;
  for (int axis = 0, stride = 1; axis < 3; ++axis, stride *= pit_lattice_side) {
    const float place = std::clamp(point.dot(axes_[index][axis]) + shifts_[index][axis], -1e9F, 1e9F);
    const int cell = static_cast<int>(place) - (place < 0 ? 1 : 0);
    const float within = place - static_cast<float>(cell);
    t[axis] = within * within * (3 - 2 * within);
    offsets[axis] = {(cell & (pit_lattice_side - 1)) * stride, ((cell + 1) & (pit_lattice_side - 1)) * stride};
  }
  const auto row = [&](int y, int z) {
    const float* start = lattice + offsets[1][y] + offsets[2][z];
    return mix(start[offsets[0][0]], start[offsets[0][1]], t.x);
  };
  const float value = mix(mix(row(0, 0), row(1, 0), t.y), mix(row(0, 1), row(1, 1), t.y), t.z);
  return (folded_mean - std::abs(value)) * (1 / folded_deviation);
}

float Pitting::at(const V3f& point, float footprint_m) const {
  float sum = 0;
  float size_m = largest_m_;
  for (std::size_t i = 0; i < octave_count && size_m > footprint_m; ++i, size_m /= 2)
    sum += octave(i, point) * pit_strengths[i] * saturate(size_m / (footprint_m + 1e-12F) - 1);
  return std::clamp(sum, -0.99F * bound, 0.99F * bound);
}

float Pitting::unresolved_variance(float footprint_m) const {
  float variance = 0;
  float footprints = largest_m_ / (2 * footprint_m + 1e-12F);
  for (const float strength : pit_strengths) {
    variance += square(strength) * saturate(2 - footprints);
    footprints /= 2;
  }
  return variance;
}

bool Pitting::is_below(const V3f& point, float level) const {
  if (std::abs(level) >= 0.99F * bound) return level > 0;
  float to_come = 0;
  for (const float strength : pit_strengths) to_come += strength;
  float sum = 0;
  for (std::size_t i = 0; i < octave_count; ++i) {
    sum += octave(i, point) * pit_strengths[i];
    to_come -= pit_strengths[i];
    if (sum + to_come * highest_octave < level) return true;
    if (sum + to_come * lowest_octave >= level) return false;
  }
  return sum < level;
}

V2f Pitting::wobble(const V3f& point, float size_m) const {
  const V3f scaled = point * (largest_m_ / size_m);
  const float fine = 0.5F * octave(2, scaled);
  return {0.85F * octave(0, scaled) + fine, 0.85F * octave(1, scaled * 0.6F) - fine};
}

float Pitting::level_of(float share) {
  const float place = saturate(share) * quantile_steps;
  const std::size_t below = std::min(static_cast<std::size_t>(place), quantile_steps - 1);
  return mix(pit_quantiles()[below], pit_quantiles()[below + 1], place - static_cast<float>(below));
}

float Pitting::share_below(float level) {
  const std::vector<float>& levels = pit_quantiles();
  const auto above = std::upper_bound(levels.begin() + 1, levels.end() - 1, level);
  const float within = saturate((level - above[-1]) / (*above - above[-1]));
  return (static_cast<float>(above - levels.begin() - 1) + within) / quantile_steps;
}

}  // namespace patina
