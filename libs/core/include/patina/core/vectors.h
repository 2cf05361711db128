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
