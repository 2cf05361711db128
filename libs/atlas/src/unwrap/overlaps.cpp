#include "unwrap/overlaps.h"

#include <Imath/ImathBox.h>

namespace patina {
namespace {

constexpr double touching_cells = 1e-7;

bool has_separating_edge(const PlaneTriangle& a, const PlaneTriangle& b) {
  for (int k = 0; k < 3; ++k) {
    const V2d edge = a.corners[(k + 1) % 3] - a.corners[k];
    const auto depth = [&](int i) { return edge.cross(b.corners[i] - a.corners[k]); };
    if (std::max({depth(0), depth(1), depth(2)}) <= touching_cells * (std::abs(edge.x) + std::abs(edge.y))) return true;
  }
  return false;
}

}  // namespace

void drop_overlaps(const Chart& chart, std::vector<bool>& kept) {
  Imath::Box2d bounds;
  for (const V2d& point : chart.points) bounds.extendBy(point);
  const V2d size = bounds.size();
  const auto count = static_cast<double>(chart.faces.size());
  const double cell = std::max(std::sqrt(size.x * size.y / count), std::max(size.x, size.y) / count);
  const int width = static_cast<int>(size.x / cell) + 1;
  const int height = static_cast<int>(size.y / cell) + 1;

  struct Entry {
    std::uint32_t face;
    std::uint32_t next;  ///< in the same cell; 0 ends the list
  };
  std::vector<Entry> entries(1);
  std::vector<std::uint32_t> heads(static_cast<std::size_t>(width) * height);
  std::vector<PlaneTriangle> planes(chart.faces.size());
  std::vector<std::uint32_t> last_tested(chart.faces.size());
  for (std::uint32_t face = 0; face < planes.size(); ++face) {
    if (!kept[face]) continue;
    PlaneTriangle& plane = planes[face] = chart.face(face);
    for (V2d& corner : plane.corners) corner = (corner - bounds.min) / cell;
    plane.for_each_row(width, height, [&](int y, const CellRange& columns) {
      for (int i = y * width + columns.begin; i < y * width + columns.end && kept[face]; ++i) {
        for (std::uint32_t entry = heads[i]; entry != 0; entry = entries[entry].next) {
          const std::uint32_t other = entries[entry].face;
          if (last_tested[other] == face || !kept[other]) continue;
          last_tested[other] = face;
          if (!has_separating_edge(plane, planes[other]) && !has_separating_edge(planes[other], plane))
            kept[face] = false;
        }
        entries.push_back({face, heads[i]});
        heads[i] = entries.size() - 1;
      }
    });
  }
}

}  // namespace patina
