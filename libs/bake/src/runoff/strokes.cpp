#include "runoff/strokes.h"

namespace patina {

Strokes::Strokes(std::size_t count, float streak_width_m, float blur_m)
    : blocks_(std::make_unique_for_overwrite<Block[]>(count / lanes + 1)),
      streak_width_m_(streak_width_m),
      blur_m_(blur_m),
      ramp_m_(std::max(1.2F * streak_width_m, 2 * blur_m)),
      depth_m_(std::hypot(0.8F * streak_width_m, blur_m)) {
  blocks_[count / lanes] = {};
}

float Strokes::reach_m() const {
  return std::hypot((longest_mark * streak_width_m_ + ramp_m_) / 2, broadest_mark * streak_width_m_, blur_m_);
}

void Strokes::set(std::size_t i, const TrailMark& mark) {
  const auto put = [&](int field, float value) { blocks_[i / lanes].values[field][i % lanes] = value; };
  for (int axis = 0; axis < 3; ++axis) {
    put(x + axis, mark.middle[axis]);
    put(along_x + axis, mark.heading[axis]);
    put(normal_x + axis, mark.normal[axis]);
  }
  const float half_width_m = std::sqrt(square(mark.breadth * streak_width_m_) + square(blur_m_));
  put(ramps, mark.length_m / ramp_m_);
  put(narrowness, 1 / square(half_width_m));
  // The profile is (1 - b²)², whose integral is 16/15.
  put(height, mark.water_m2 * 15 / (16 * half_width_m));
  put(source, mark.source);
}

}  // namespace patina
