// Ear clipping (Meisters 1975), seen along the polygon's own normal.
#include "polygons.h"

namespace patina {

void triangulate(std::vector<std::uint32_t>& polygon, std::span<const V3f> positions,
                 std::vector<Triangle>& triangles) {
  if (polygon.size() < 3) return;
  const auto point = [&](std::size_t i) { return V3d(positions[polygon[i % polygon.size()]]); };
  V3d normal(0);
  for (std::size_t i = 1; i + 1 < polygon.size(); ++i) normal += (point(i) - point(0)).cross(point(i + 1) - point(0));
  const auto turn = [&](const V3d& a, const V3d& b, const V3d& c) { return (b - a).cross(c - a).dot(normal); };

  // Only a corner that isn't convex can lie in an ear, and clipping makes no new ones.
  std::vector<V3d> dents;
  for (std::size_t i = 0; polygon.size() > 3 && i < polygon.size(); ++i) {
    if (turn(point(i), point(i + 1), point(i + 2)) <= 0) dents.push_back(point(i + 1));
  }
  const auto is_ear = [&](const V3d& a, const V3d& b, const V3d& c) {
    return turn(a, b, c) > 0 && std::none_of(dents.begin(), dents.end(), [&](const V3d& p) {
             return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
           });
  };

  // A polygon that crosses itself may have no ear. What is left of it becomes a fan.
  for (std::size_t at = 0, misses = 0; polygon.size() > 3 && misses < polygon.size();) {
    const std::size_t tip = (at + 1) % polygon.size();
    if (is_ear(point(at), point(at + 1), point(at + 2))) {
      triangles.push_back({polygon[at], polygon[tip], polygon[(at + 2) % polygon.size()]});
      polygon.erase(polygon.begin() + tip);
      misses = 0;
    } else {
      ++misses;
    }
    at = tip % polygon.size();
  }
  for (std::size_t i = 1; i + 1 < polygon.size(); ++i) triangles.push_back({polygon[0], polygon[i], polygon[i + 1]});
}

}  // namespace patina
