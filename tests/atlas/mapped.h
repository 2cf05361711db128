#pragma once

#include <numeric>

#include "patina/atlas/rasterise.h"
#include "patina/mesh/measures.h"

namespace patina::test {

inline AtlasOptions at_resolution(int resolution, Unwrap unwrap = Unwrap::automatic) {
  AtlasOptions options;
  options.resolution = resolution;
  options.unwrap = unwrap;
  return options;
}

/// A mesh with its atlas, and what was said while that was made.
struct Mapped {
  explicit Mapped(Mesh shape, const AtlasOptions& options = at_resolution(128)) : mesh(std::move(shape)) {
    const auto hear = [&](const std::string& message) { said += message + '\n'; };
    Journal journal({.notice = hear, .warning = hear, .progress = {}});
    atlas = make_atlas(mesh, options, journal);
  }

  double uv_area(std::size_t t) const {
    const auto& [a, b, c] = mesh.triangles[t];
    return Imath::V2d(mesh.map_uvs[b] - mesh.map_uvs[a]).cross(mesh.map_uvs[c] - mesh.map_uvs[a]) / 2;
  }

  double cover() const {
    double sum = 0;
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) sum += uv_area(t);
    return sum;
  }

  /// The share of the area whose texels a metre are within a factor of 1.5 of the median.
  double evenly_dense_share() const {
    std::vector<std::pair<double, double>> densities;  // and their shares
    const double whole = ageing_area(mesh);
    for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
      const double area = area_vector(mesh, t).length();
      densities.emplace_back(std::sqrt(std::abs(uv_area(t)) / area), area / whole);
    }
    std::sort(densities.begin(), densities.end());
    auto median = densities.begin();
    for (double below = median->second; below < 0.5; below += median->second) ++median;
    double even = 0;
    for (const auto& [density, share] : densities) {
      if (density < 1.5 * median->first && 1.5 * density > median->first) even += share;
    }
    return even;
  }

  /// How many of `side` by `side` points of the first tile lie inside two triangles.
  int overlaps(int side = 1024) const {
    std::vector<int> hits(static_cast<std::size_t>(side) * side);
    for (const Triangle& triangle : mesh.triangles) {
      const auto at = [&](int k) { return Imath::V2d(mesh.map_uvs[triangle[k % 3]]) * side; };
      Imath::Box2d box;
      for (int k = 0; k < 3; ++k) box.extendBy(at(k));
      for (int y = static_cast<int>(box.min.y); y < std::min<double>(box.max.y, side); ++y) {
        for (int x = static_cast<int>(box.min.x); x < std::min<double>(box.max.x, side); ++x) {
          const auto is_left = [&](int k) {
            return (at(k + 1) - at(k)).cross(Imath::V2d(x + 0.43, y + 0.59) - at(k)) > 0;
          };
          if (is_left(0) == is_left(1) && is_left(1) == is_left(2)) ++hits[y * side + x];
        }
      }
    }
    return static_cast<int>(std::ranges::count_if(hits, [](int count) { return count > 1; }));
  }

  Mesh mesh;
  Atlas atlas;
  std::string said;
};

inline double summed_area(const SurfaceMap& map) {
  return std::accumulate(map.channel("area.Y").begin(), map.channel("area.Y").end(), 0.0);
}

}  // namespace patina::test
