// Ear clipping (Meisters 1975), seen along the polygon's own normal.
#include "polygons.h"
#include "patina/core/error.h"

namespace patina {
namespace {

using CornerLoop = std::vector<std::uint32_t>;

V3d loop_normal(const CornerLoop& loop, std::span<const V3d> points) {
  V3d normal(0);
  for (std::size_t i = 1; i + 1 < loop.size(); ++i) {
    normal += (points[loop[i]] - points[loop[0]]).cross(points[loop[i + 1]] - points[loop[0]]);
  }
  return normal;
}

/// Whether a cut from `a` to `b` would meet an edge that doesn't end where it does.
bool is_blocked(const V3d& a, const V3d& b, const std::vector<CornerLoop>& loops, std::span<const V3d> points,
                const V3d& normal) {
  const auto side = [&](const V3d& from, const V3d& to, const V3d& p) {
    return (to - from).cross(p - from).dot(normal);
  };
  for (const CornerLoop& loop : loops) {
    for (std::size_t i = 0; i < loop.size(); ++i) {
      const V3d& c = points[loop[i]];
      const V3d& d = points[loop[(i + 1) % loop.size()]];
      if (c == a || c == b || d == a || d == b) continue;
      if (side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) < 0) return true;
    }
  }
  return false;
}

}  // namespace

std::vector<std::uint32_t> join_holes(std::vector<CornerLoop> loops, std::span<const V3d> points) {
  if (loops.empty() || loops[0].size() < 3) fail("a polygon with holes has no outline; export the mesh again");
  std::erase_if(loops, [](const CornerLoop& loop) { return loop.size() < 3; });
  const V3d normal = loop_normal(loops[0], points);
  // An outline passes each end of a cut twice, so no other cut may start there.
  std::vector<bool> is_cut(points.size());
  for (std::size_t next = 1, misses = 0; loops.size() > 1;
       next = next % (std::max<std::size_t>(loops.size(), 2) - 1) + 1) {
    CornerLoop& outline = loops[0];
    CornerLoop& hole = loops[next];
    std::vector<std::tuple<double, std::size_t, std::size_t>> cuts;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      for (std::size_t j = 0; j < hole.size() && !is_cut[outline[i]]; ++j) {
        cuts.emplace_back((points[outline[i]] - points[hole[j]]).length2(), i, j);
      }
    }
    std::ranges::sort(cuts);
    const auto cut = std::ranges::find_if(cuts, [&](const auto& each) {
      return !is_blocked(points[outline[std::get<1>(each)]], points[hole[std::get<2>(each)]], loops, points, normal);
    });
    if (cut == cuts.end()) {
      if (++misses >= loops.size()) fail("a polygon with holes crosses itself; export the mesh as triangles");
      continue;
    }
    const auto [length, i, j] = *cut;
    std::rotate(hole.begin(), hole.begin() + j, hole.end());
    if (loop_normal(hole, points).dot(normal) > 0) std::reverse(hole.begin() + 1, hole.end());
    is_cut[outline[i]] = is_cut[hole[0]] = true;
    hole.insert(hole.end(), {hole[0], outline[i]});
    outline.insert(outline.begin() + i + 1, hole.begin(), hole.end());
    loops.erase(loops.begin() + next);
    misses = 0;
  }
  return loops[0];
}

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
