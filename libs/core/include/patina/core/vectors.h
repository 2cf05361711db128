#pragma once

#include <Imath/ImathVec.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patina {

using Imath::V2f;
using Imath::V3d;
using Imath::V3f;
using Imath::V4f;

inline constexpr float pi = std::numbers::pi_v<float>;

constexpr float radians(double degrees) {
  return static_cast<float>(degrees * std::numbers::pi / 180);
}

constexpr float square(float x) {
  return x * x;
}

constexpr float saturate(float x) {
  return std::clamp(x, 0.0F, 1.0F);
}

template <class T>
constexpr T mix(const T& a, const T& b, float t) {
  return a + (b - a) * t;
}

/// 0 at `from`, 1 at `to`, and a cubic between. `from` may be the greater.
constexpr float smoothstep(float from, float to, float x) {
  const float t = saturate((x - from) / (to - from));
  return t * t * (3 - 2 * t);
}

/// Of a matrix that scales all axes alike.
template <class Matrix>
auto scale_of(const Matrix& matrix) {
  return Imath::Vec3<typename Matrix::BaseType>(matrix[0][0], matrix[0][1], matrix[0][2]).length();
}

/// The cube of a unit lattice that holds a point.
inline Imath::V3i cube_of(const V3f& place) {
  const auto below = [](float x) {
    return static_cast<int>(x) - (x < static_cast<float>(static_cast<int>(x)) ? 1 : 0);
  };
  return {below(place.x), below(place.y), below(place.z)};
}

/// Calls `visit(corner, weight)` on the corners of that cube, with their trilinear weights.
template <class Visit>
void for_each_corner(const V3f& place, const Visit& visit) {
  const Imath::V3i first = cube_of(place);
  const V3f past = place - V3f(first);
  for (int i = 0; i < 8; ++i) {
    const Imath::V3i step(i & 1, i >> 1 & 1, i >> 2);
    const V3f weights = V3f(Imath::V3i(1) - step) - past;
    visit(first + step, std::abs(weights.x * weights.y * weights.z));
  }
}

/// A right-handed orthonormal frame about a unit normal, which is its local +Z (Duff et al. 2017).
struct Frame {
  V3f x;
  V3f y;
  V3f z;

  explicit Frame(const V3f& normal) : z(normal) {
    const float sign = std::copysign(1.0F, z.z);
    const float a = -1 / (sign + z.z);
    const float b = z.x * z.y * a;
    x = {1 + sign * z.x * z.x * a, sign * b, -sign * z.x};
    y = {b, sign + z.y * z.y * a, -z.y};
  }

  V3f to_world(const V3f& v) const { return x * v.x + y * v.y + z * v.z; }
  V3f to_local(const V3f& v) const { return {v.dot(x), v.dot(y), v.dot(z)}; }
};

}  // namespace patina
