#include "uv_survey.h"

#include <fmt/core.h>

#include <atomic>
#include <map>
#include <numeric>

#include "patina/core/parallel.h"
#include "patina/maps/layout.h"
#include "patina/mesh/measures.h"
#include "plane_triangle.h"

namespace patina {
namespace {

constexpr float rounding_margin = 2e-4F;  // past a tile's edge
constexpr float stray_margin = 0.02F;     // by which an island may cross its UDIM tile's edge; it is clamped
constexpr float overshoot_margin = 0.1F;
constexpr double collapsed_density = 1.0 / 400;  // of the mean: texels twenty times as wide
constexpr double tolerated_collapsed_share = 0.005;
constexpr double tolerated_overlapping_share = 0.02;
constexpr double least_cover = 0.01;
constexpr int most_overlap_samples = 512;  // along a tile's side
constexpr double most_overlap_hits = 4e6;
constexpr std::size_t survey_block = 4096;

using TileMembers = std::map<std::pair<float, float>, std::vector<std::uint32_t>>;

PlaneTriangle uv_triangle(const std::vector<V2f>& uvs, const Triangle& triangle, const V2f& origin, double scale) {
  PlaneTriangle plane{};
  for (int k = 0; k < 3; ++k) plane.corners[k] = (V2d(uvs[triangle[k]]) - V2d(origin)) * scale;
  return plane;
}

template <class Term>
double sum_over(std::span<const std::uint32_t> triangles, const Term& term) {
  std::vector<double> sums(triangles.size() / survey_block + 1);
  parallel_blocks(triangles.size(), survey_block, [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += term(triangles[i]);
    sums[begin / survey_block] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

/// Samples are off the round numbers that edges tend to lie on, so that neighbours don't both claim one.
template <class Visit>
void for_each_sample(const PlaneTriangle& plane, int side, const Visit& visit) {
  const CellRange rows = plane.rows(side);
  for (int y = rows.begin; y < rows.end; ++y) {
    const Interval span = plane.span(y + 0.5137, y + 0.5137);
    const CellRange columns = cells_of(span, side);
    for (int x = columns.begin; x < columns.end; ++x) {
      if (x + 0.4721 > span.low && x + 0.4721 < span.high) visit(y * side + x);
    }
  }
}

/// The model's area that lies on samples with more than one triangle.
double overlapping_area(const Mesh& mesh, const std::vector<V2f>& uvs, std::span<const std::uint32_t> triangles,
                        const V2f& origin, float side) {
  // Each layer of a stack hits every sample, so a deep stack gets fewer.
  const double layers = sum_over(triangles, [&](std::uint32_t t) {
    return std::abs(uv_triangle(uvs, mesh.triangles[t], origin, 1 / side).signed_area());
  });
  const auto samples =
      static_cast<int>(std::clamp<double>(std::sqrt(most_overlap_hits / layers), 8, most_overlap_samples));
  const auto plane_of = [&](std::uint32_t t) {
    return uv_triangle(uvs, mesh.triangles[t], origin, static_cast<float>(samples) / side);
  };
  std::vector<std::atomic<int>> hits(static_cast<std::size_t>(samples) * samples);
  parallel_for(triangles.size(), [&](std::size_t i) {
    for_each_sample(plane_of(triangles[i]), samples, [&](int sample) { ++hits[sample]; });
  });
  return sum_over(triangles, [&](std::uint32_t t) {
    const PlaneTriangle plane = plane_of(t);
    double shared = 0;
    for_each_sample(plane, samples, [&](int sample) { shared += hits[sample] > 1 ? 1 : 0; });
    return shared * area_vector(mesh, t).length() / std::max(std::abs(plane.signed_area()), 0.01);
  });
}

bool is_within(const V2f& uv, float margin) {
  return std::min(uv.x, uv.y) >= -margin && std::max(uv.x, uv.y) <= 1 + margin;
}

/// None if an island runs on from one tile to the next, or there are too many tiles.
TileMembers tile_members(const Mesh& mesh, const std::vector<V2f>& uvs, std::span<const std::uint32_t> triangles) {
  TileMembers tiles;
  std::map<std::uint32_t, V2f> strays;  // vertices that are a little outside their triangle's tile
  for (const std::uint32_t t : triangles) {
    const V2f square = uv_square(uvs, mesh.triangles[t]);
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      if (!is_within(uvs[vertex] - square, stray_margin)) return {};
      if (!is_within(uvs[vertex] - square, rounding_margin)) strays[vertex] = square;
    }
    tiles[{square.x, square.y}].push_back(t);
    if (tiles.size() > max_tiles) return {};
  }
  if (strays.empty()) return tiles;
  if (tiles.size() == 1) return {};
  for (const std::uint32_t t : triangles) {
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      const auto stray = strays.find(vertex);
      if (stray != strays.end() && stray->second != uv_square(uvs, mesh.triangles[t])) return {};
    }
  }
  return tiles;
}

/// One image over several tiles repeats, however neatly the faces fall on them. A UDIM set doesn't, and nor do
/// materials that each keep to one tile.
bool repeats_an_image(const Mesh& mesh, const TileMembers& tiles) {
  std::map<int, std::pair<float, float>> squares;  // by material
  for (const auto& [square, members] : tiles) {
    for (const std::uint32_t t : members) {
      const int material = mesh.parts[mesh.triangle_parts[t]].material;
      const TextureUse& use = mesh.materials[material].base_colour_texture;
      if (!use || !mesh.textures[use.texture].tiles.empty()) continue;
      if (tiles.size() == 1 || squares.try_emplace(material, square).first->second != square) return true;
    }
  }
  return false;
}

UvSpread uv_spread(const UvSurvey& survey, const TileMembers& tiles, bool repeats) {
  const bool is_near_first = is_within(survey.low, overshoot_margin) && is_within(survey.high, overshoot_margin);
  const bool is_on_udim_grid = std::all_of(tiles.begin(), tiles.end(), [](const auto& tile) {
    return tile.first.first >= 0 && tile.first.first < 10 && tile.first.second >= 0 && tile.first.second < 100;
  });
  if (tiles.size() == 1 && (is_near_first || repeats || !is_on_udim_grid)) return UvSpread::one_tile;
  if (is_near_first) return UvSpread::overshoot;
  return !tiles.empty() && is_on_udim_grid && !repeats ? UvSpread::udim : UvSpread::tiling;
}

}  // namespace

V2f uv_square(const std::vector<V2f>& uvs, const Triangle& triangle) {
  // A sliver along the far edge of 0..1 belongs to that tile, and not to the next.
  const V2f centroid = (uvs[triangle[0]] + uvs[triangle[1]] + uvs[triangle[2]]) / 3;
  const auto whole = [](float x) { return std::abs(x - 0.5F) <= 0.5F + rounding_margin ? 0 : std::floor(x); };
  return {whole(centroid.x), whole(centroid.y)};
}

UvSurvey survey_uvs(const Mesh& mesh, const std::vector<V2f>& uvs, std::span<const std::uint32_t> triangles) {
  UvSurvey survey;
  if (uvs.empty()) return survey;
  const auto uv_area = [&](std::uint32_t t) {
    return std::abs(uv_triangle(uvs, mesh.triangles[t], V2f(0), 1).signed_area());
  };
  survey.cover = sum_over(triangles, uv_area);
  if (survey.cover == 0) return survey;
  Imath::Box2f bounds;
  for (const std::uint32_t t : triangles) {
    for (const std::uint32_t vertex : mesh.triangles[t]) bounds.extendBy(uvs[vertex]);
  }
  survey.low = bounds.min;
  survey.high = bounds.max;
  const double area = sum_over(triangles, [&](std::uint32_t t) { return area_vector(mesh, t).length(); });
  survey.collapsed_share = sum_over(triangles, [&](std::uint32_t t) {
    const double share = area_vector(mesh, t).length() / area;
    return uv_area(t) / survey.cover < collapsed_density * share ? share : 0;
  });

  const TileMembers tiles = tile_members(mesh, uvs, triangles);
  survey.spread = uv_spread(survey, tiles, repeats_an_image(mesh, tiles));
  if (survey.spread == UvSpread::overshoot || survey.spread == UvSpread::tiling) {
    const float side = std::max(bounds.size().x, bounds.size().y);
    survey.overlapping_share = overlapping_area(mesh, uvs, triangles, bounds.min, side) / area;
    return survey;
  }
  for (const auto& [square, members] : tiles) {
    survey.overlapping_share += overlapping_area(mesh, uvs, members, {square.first, square.second}, 1) / area;
  }
  survey.cover /= static_cast<double>(tiles.size());
  return survey;
}

std::string uv_fault(const UvSurvey& survey) {
  const auto percent = [](double share) {
    return fmt::format("{:.{}f}%", std::min(share, 1.0) * 100, share < 0.1 ? 1 : 0);
  };
  if (survey.cover == 0) return "have no area";
  if (survey.spread == UvSpread::tiling)
    return fmt::format("tile, running past 0..1 or over more than {} UDIM tiles", max_tiles);
  if (survey.overlapping_share > tolerated_overlapping_share) {
    return fmt::format("overlap on {} of the surface, being stacked, mirrored or instanced",
                       percent(survey.overlapping_share));
  }
  if (survey.collapsed_share > tolerated_collapsed_share) {
    return fmt::format("have no area on {} of the surface", percent(survey.collapsed_share));
  }
  return survey.cover < least_cover ? fmt::format("cover only {} of the map", percent(survey.cover)) : "";
}

}  // namespace patina
