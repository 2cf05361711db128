#include "runoff/tiling_runs.h"

#include "patina/core/random.h"
#include "patina/mesh/tiling.h"

namespace patina {
namespace {

/// The plane, measured in repeats from its lower left corner.
struct RepeatGrid {
  static constexpr float size = static_cast<float>(tiling_plane) / tiling_repeat;
  V3f origin;
  V3f across;
  V3f up;

  explicit RepeatGrid(const Mesh& plane) {
    const auto& [corner, right, opposite] = plane.triangles[0];
    origin = plane.positions[corner];
    across = (plane.positions[right] - origin) / size;
    up = (plane.positions[opposite] - plane.positions[right]) / size;
  }

  V2f place(const RunPoint& point) const {
    const V3f offset = point.position - origin;
    return {offset.dot(across) / across.length2(), offset.dot(up) / up.length2()};
  }
};

/// A long run would be a stripe once it repeats, so it is fainter. One that the plane's foot has cut short fades out.
void subdue(std::vector<RunPoint>& run, const RepeatGrid& grid) {
  constexpr float longest_unchanged = 0.2F;
  const float end = grid.place(run.back()).y;
  const float length = std::max(grid.place(run.front()).y - end, 1e-3F);
  const float weight = std::min(longest_unchanged / length, 1.0F);
  for (RunPoint& point : std::span(run).first(run.size() - 1)) {
    const float fade = end > 0.01F ? 1 : smoothstep(0, length / 2, grid.place(point).y - end);
    point.strength = std::max(point.strength * weight * fade, 0.01F);
  }
}

/// Adds the copies of a run that touch the plane, once it is moved up by `lift` repeats.
void add_copies(std::span<const RunPoint> run, float lift, const RepeatGrid& grid, std::vector<RunPoint>& all) {
  Imath::Box2f bounds;
  for (const RunPoint& point : run) bounds.extendBy(grid.place(point));
  const V2f margin(2 * run[0].half_width_m / grid.across.length());
  const Imath::Box2f plane(-margin, V2f(RepeatGrid::size) + margin);
  for (int column = -1; column <= 1; ++column) {
    for (int row = -2; row <= 1; ++row) {
      const V2f shift(static_cast<float>(column), static_cast<float>(row) + lift);
      if (!plane.intersects(Imath::Box2f(bounds.min + shift, bounds.max + shift))) continue;
      for (RunPoint point : run) {
        point.position += grid.across * shift.x + grid.up * shift.y;
        all.push_back(point);
      }
    }
  }
}

}  // namespace

std::vector<RunPoint> repeating_runs(std::span<const RunPoint> runs, const Mesh& plane) {
  constexpr float guard = static_cast<float>(tiling_guard) / tiling_repeat;
  const RepeatGrid grid(plane);
  const Imath::Box2f repeat(V2f(guard, RepeatGrid::size - guard - 1), V2f(guard + 1, RepeatGrid::size - guard));
  std::vector<RunPoint> all;
  // A run is followed by its branches, which go where it goes.
  for (std::size_t stem = 0, first = 0, last = 0; last < runs.size(); ++last) {
    if (runs[last].strength > 0) continue;
    if (std::ranges::count(runs.subspan(stem, first - stem), runs[first].position, &RunPoint::position) == 0)
      stem = first;
    if (repeat.intersects(grid.place(runs[stem]))) {
      std::vector<RunPoint> run(&runs[first], &runs[last] + 1);
      subdue(run, grid);
      add_copies(run, random_unit(runs[stem].key, 40), grid, all);
    }
    first = last + 1;
  }
  return all;
}

}  // namespace patina
