#include "smoothed_surface.h"

#include <numeric>

#include "patina/core/parallel.h"

namespace patina {

void SmoothedSurface::Moments::add(const Moments& other, const V3f& offset, float weight) {
  area += weight * other.area;
  position += (other.position + offset * other.area) * weight;
  normal += other.normal * weight;
  position_dot_normal += weight * (other.position_dot_normal + offset.dot(other.normal));
  position_squared +=
      weight * (other.position_squared + 2 * offset.dot(other.position) + other.area * offset.length2());
}

SmoothedSurface::SmoothedSurface(const SurfaceMap& surface) : surface_(surface) {
  constexpr double most_squares = 100'000;
  const std::vector<float>& areas = surface.channel("area.Y");
  const double squares = std::clamp(static_cast<double>(areas.size()) / 3, 1.0, most_squares);
  finest_cube_m_ = static_cast<float>(std::sqrt(std::accumulate(areas.begin(), areas.end(), 1e-18) / squares));
}

float SmoothedSurface::level_of(float width_m) const {
  return std::clamp(std::log2(width_m / finest_m()), 0.0F, level_count - 1.001F);
}

void SmoothedSurface::prepare(float widest_m) const {
  const auto make = [&](std::size_t level) {
    std::call_once(are_made_[level], [&] { levels_[level] = make_level(static_cast<int>(level)); });
  };
  parallel_for(static_cast<std::size_t>(level_of(widest_m)) + 2, make, 1);
}

CellTable<SmoothedSurface::Moments> SmoothedSurface::make_level(int level) const {
  const float per_m = std::ldexp(1 / finest_cube_m_, -level);
  const SiteVectors positions = surface_.vectors("position");
  const SiteVectors normals = surface_.vectors("normal");
  const std::vector<float>& areas = surface_.channel("area.Y");
  // The sites of a bin are spread as one. Bins are smaller than the cubes, wherever that costs little.
  const float bins_a_side = level == 0 ? 1 : 2;
  CellTable<Moments> bins;
  for (Site site = 0; site < areas.size(); ++site) {
    const V3f place = vector_at(positions, site) * per_m;
    const Imath::V3i bin = cube_of(place * bins_a_side);
    bins.at({bin, surface_.parts[site]})
        .add({.area = 1, .normal = vector_at(normals, site)}, place - V3f(bin) / bins_a_side,
             areas[site] * per_m * per_m);
  }
  CellTable<Moments> nodes;
  for (const auto& [key, moments] : bins.entries()) {
    if (!(moments.area > 0)) continue;
    const V3f origin = V3f(key.cell) / bins_a_side;
    const V3f centre = origin + moments.position / moments.area;
    const Imath::V3i nearest = cube_of(centre + V3f(0.5F));
    const V3f t = centre - V3f(nearest);
    const auto spline = [](int step, float x) { return step == 0 ? 0.75F - x * x : square(0.5F + step * x) / 2; };
    for (int i = 0; i < 27; ++i) {
      const Imath::V3i step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
      nodes.at({nearest + step, key.owner})
          .add(moments, origin - V3f(nearest + step), spline(step.x, t.x) * spline(step.y, t.y) * spline(step.z, t.z));
    }
  }
  return nodes;
}

SmoothedSurface::Fit SmoothedSurface::fit_on(int level, std::uint32_t part, const V3f& point) const {
  const float cube_m = finest_cube_m_ * static_cast<float>(1 << level);
  const V3f place = point / cube_m;
  Moments sums;
  for_each_corner(place, [&](const Imath::V3i& node, float weight) {
    if (const Moments* moments = levels_[level].find({node, part})) sums.add(*moments, V3f(node) - place, weight);
  });
  if (!(sums.area > 1e-6F)) return {};

  // The sphere is value + gradient . x + bend x . x = 0, about the point.
  const V3f centre = sums.position / sums.area;
  const V3f normal = sums.normal / sums.area;
  const float squares = sums.position_squared / sums.area;
  const float bend =
      (sums.position_dot_normal / sums.area - centre.dot(normal)) / (2 * std::max(squares - centre.length2(), 0.01F));
  const V3f gradient = normal - centre * (2 * bend);
  const float value = -gradient.dot(centre) - bend * squares;
  const float slope = std::max(gradient.length(), 0.5F);
  // Beside an edge the sphere bulges out of the face, so a point is sunken only as far as it is under the plane too.
  const float under_plane = std::min(-centre.dot(gradient), 0.0F);
  return {std::max(value, under_plane) / slope * cube_m, gradient / slope};
}

SmoothedSurface::Fit SmoothedSurface::fit(std::uint32_t part, const V3f& point, float width_m) const {
  const float level = level_of(width_m);
  const int below = static_cast<int>(level);
  const float t = level - static_cast<float>(below);
  Fit fine = fit_on(below, part, point);
  if (t == 0) return fine;
  const Fit coarse = fit_on(below + 1, part, point);
  return {mix(fine.height_m, coarse.height_m, t), mix(fine.normal, coarse.normal, t)};
}

}  // namespace patina
