#include "unwrap/footprint.h"

#include <Imath/ImathBox.h>

namespace patina {
namespace {

constexpr std::size_t most_hull_directions = 64;
// Keeps a chart's far edges off the next cell, whatever the rounding.
constexpr double slack_cells = 0.02;

/// Andrew's monotone chain.
std::vector<V2d> convex_hull(std::vector<V2d> points) {
  std::sort(points.begin(), points.end(),
            [](const V2d& a, const V2d& b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); });
  std::vector<V2d> hull;
  for (int side = 0; side < 2; ++side) {
    const std::size_t start = hull.size();
    for (const V2d& point : points) {
      while (hull.size() >= start + 2 && (hull.back() - hull[hull.size() - 2]).cross(point - hull.back()) <= 0) {
        hull.pop_back();
      }
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

V2d seen_along(const V2d& point, const V2d& axis) {
  return {axis.dot(point), axis.cross(point)};
}

template <class IsCovered>
Footprint trace_runs(int width, int height, const IsCovered& is_covered) {
  Footprint footprint{width, height, {}};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const int begin = x;
      while (x < width && is_covered(x, y)) ++x;
      if (x > begin) footprint.runs.push_back({y, begin, x});
    }
  }
  std::stable_sort(footprint.runs.begin(), footprint.runs.end(),
                   [](const auto& a, const auto& b) { return a.end - a.begin > b.end - b.begin; });
  return footprint;
}

}  // namespace

V2d align_chart(Chart& chart) {
  // The smallest box has a side along an edge of the hull (Freeman and Shapira 1975). The longest edges are tried.
  const std::vector<V2d> hull = convex_hull(chart.points);
  std::vector<V2d> edges;
  for (std::size_t i = 0; i < hull.size(); ++i) edges.push_back(hull[(i + 1) % hull.size()] - hull[i]);
  std::stable_sort(edges.begin(), edges.end(), [](const V2d& a, const V2d& b) { return a.length2() > b.length2(); });
  edges.resize(std::min(edges.size(), most_hull_directions));

  V2d best_axis(1, 0);
  Imath::Box2d best;
  for (const V2d& edge : edges) {
    const V2d axis = edge.normalized();
    Imath::Box2d box;
    for (const V2d& point : hull) box.extendBy(seen_along(point, axis));
    if (best.isEmpty() || box.size().x * box.size().y < 0.999 * best.size().x * best.size().y) {
      best = box;
      best_axis = axis;
    }
  }
  for (V2d& point : chart.points) point = seen_along(point, best_axis) - best.center();
  return best.size();
}

V2d quarter_turned(V2d point, int turns) {
  for (; turns > 0; --turns) point = {-point.y, point.x};
  return point;
}

std::array<Footprint, 4> footprints(const Chart& chart, const V2d& size, double scale) {
  const int width = static_cast<int>(size.x * scale + slack_cells) + 1;
  const int height = static_cast<int>(size.y * scale + slack_cells) + 1;
  std::vector<char> cells(static_cast<std::size_t>(width) * height);
  for (std::size_t face = 0; face < chart.faces.size(); ++face) {
    PlaneTriangle plane = chart.face(face);
    for (V2d& corner : plane.corners) corner = corner * scale + V2d(width, height) / 2;
    plane.for_each_row(width, height, [&](int y, const CellRange& columns) {
      std::fill(cells.begin() + y * width + columns.begin, cells.begin() + y * width + columns.end, 1);
    });
  }
  const auto at = [&](int x, int y) { return cells[y * width + x] != 0; };
  return {trace_runs(width, height, at), trace_runs(height, width, [&](int x, int y) { return at(y, height - 1 - x); }),
          trace_runs(width, height, [&](int x, int y) { return at(width - 1 - x, height - 1 - y); }),
          trace_runs(height, width, [&](int x, int y) { return at(width - 1 - y, x); })};
}

}  // namespace patina
