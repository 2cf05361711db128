#include "patina/shading/relief.h"

namespace patina {
namespace {

/// A step is a wall, but a normal that lay along the surface would light it from behind.
constexpr float steepest_slope = 1.6F;

/// Artistic: the change of colour by the slope around a hollow and by that of a ledge, and the most that both make.
constexpr float hollow_grime = 2;
constexpr float ledge_dust = 3.2F;
constexpr float most_pallor = 0.45F;

}  // namespace

[[gnu::flatten]] Relief relief_at(std::span<const ReliefPoint> points, int width, int x, int y) {
  const std::ptrdiff_t index = static_cast<std::ptrdiff_t>(y) * width + x;
  const ReliefPoint& here = points[index];
  std::array<V3f, 2> runs{V3f(0), V3f(0)};  // along the row and the column
  V2f rises(0);
  float climbs2 = 0;
  float all_rises = 0;
  int sides = 0;
  float runs2 = 1e-30F;
  const auto look_to = [&](int axis, float side, std::ptrdiff_t neighbour) {
    const ReliefPoint& next = points[neighbour];
    const V3f run = next.position - here.position;
    const float run2 = run.length2();
    if (next.part != here.part || run2 > square(here.reach_m) || next.normal.dot(here.normal) < 0.5F) return;
    const float rise = next.height_m - here.height_m;
    runs[axis] += run * side;
    rises[axis] += rise * side;
    climbs2 += square(std::max(rise, 0.0F));
    runs2 += run2;
    all_rises += rise;
    ++sides;
  };
  if (x > 0) look_to(0, -1, index - 1);
  if (x + 1 < width) look_to(0, 1, index + 1);
  if (y > 0) look_to(1, -1, index - width);
  if (index + width < std::ssize(points)) look_to(1, 1, index + width);

  // The squared cosine of the horizon.
  Relief relief{V3f(0), runs2 / (runs2 + climbs2)};
  const auto& [a, b] = runs;
  const float area = here.normal.dot(a.cross(b));
  if (!(std::abs(area) > 0.01F * (a.length2() + b.length2()))) return relief;
  const V3f gradient = (b * rises.x - a * rises.y).cross(here.normal) * (1 / area);
  relief.tilt = gradient * (-1 / std::sqrt(1 + gradient.length2() * (1 / square(steepest_slope))));
  const float hollowness = sides == 4 ? all_rises / std::sqrt(4 * runs2) : 0;
  const float change = ledge_dust * relief.tilt.y - hollow_grime * hollowness;
  relief.pallor = 1 + change * most_pallor / (most_pallor + std::abs(change));
  return relief;
}

}  // namespace patina
