// The model is cut finely, worn, and simplified by quadric errors (Garland and Heckbert 1997). Simplifying only drops
// vertices, so each that is left is still a point of one of the model's triangles, and has its UVs and its skin.
#include "patina/shape/budgeted_mesh.h"

#include <meshoptimizer.h>

#include <unordered_map>
#include <utility>

#include "patina/mesh/normals.h"
#include "patina/mesh/topology.h"
#include "patina/shape/worn_mesh.h"
#include "shape_state.h"

namespace patina {
namespace {

/// The most of the triangles that there are to spare that go to flakes.
constexpr double flake_budget = 0.3;
/// Triangles are not spent on less than this share of the model's size.
constexpr float least_error = 5e-5F;

/// Facets whose vertices are split wherever their UVs or their groups differ.
struct SplitFacets {
  std::vector<V3f> positions;
  std::vector<SurfacePoint> origins;
  std::vector<std::uint32_t> corners;

  SplitFacets(const Mesh& mesh, const WornMesh& worn, std::span<const std::uint32_t> groups,
              const std::function<bool(std::uint32_t triangle)>& is_wanted) {
    const auto are_alike = [&](const SurfacePoint& a, const SurfacePoint& b) {
      const auto agree = [&](const std::vector<V2f>& uvs) {
        return uvs.empty() || interpolate(uvs, mesh.triangles[a.triangle], a.weights)
                                  .equalWithAbsError(interpolate(uvs, mesh.triangles[b.triangle], b.weights), 1e-5F);
      };
      const auto kind = [&](std::uint32_t t) {
        return std::tuple(mesh.triangle_parts[t], mesh.triangle_tiles[t], groups[t]);
      };
      return kind(a.triangle) == kind(b.triangle) && agree(mesh.map_uvs) && agree(mesh.source_uvs) &&
             std::ranges::all_of(mesh.uv_sets, agree);
    };
    std::vector<std::uint32_t> latest(worn.positions.size(), no_edge);
    std::vector<std::uint32_t> earlier;
    for (std::size_t facet = 0; facet < worn.facets.size(); ++facet) {
      for (int k = 0; k < 3 && is_wanted(worn.facets[facet].triangle); ++k) {
        const SurfacePoint origin{worn.facets[facet].triangle, worn.facets[facet].corners[k]};
        const std::uint32_t knot = worn.triangles[facet][k];
        std::uint32_t vertex = latest[knot];
        while (vertex != no_edge && !are_alike(origins[vertex], origin)) vertex = earlier[vertex];
        if (vertex == no_edge) {
          earlier.push_back(latest[knot]);
          vertex = latest[knot] = origins.size();
          origins.push_back(origin);
          positions.push_back(worn.positions[knot]);
        }
        corners.push_back(vertex);
      }
    }
  }

  std::vector<std::uint32_t> simplified(std::size_t most_triangles, bool keeps_own_vertices) const {
    // meshoptimizer never moves a place that has three vertices, even unused ones.
    std::vector<V3f> places = positions;
    for (std::size_t vertex = 0; vertex < origins.size() && keeps_own_vertices; ++vertex) {
      const V2f& weights = origins[vertex].weights;
      if (weights == V2f(0) || weights.x == 1 || weights.y == 1) places.insert(places.end(), 2, positions[vertex]);
    }
    const auto simplify = [&](std::vector<std::uint32_t> kept, std::size_t triangles, float error) {
      kept.resize(meshopt_simplify(kept.data(), kept.data(), kept.size(), &places[0].x, places.size(), sizeof(V3f),
                                   std::min(3 * triangles, kept.size()), error, 0, nullptr));
      return kept;
    };
    return simplify(simplify(corners, most_triangles, 1), 0, least_error);
  }
};

/// Gathers each part's triangles into one mesh.
class BudgetAssembly {
 public:
  BudgetAssembly(const Mesh& model, std::span<const std::uint32_t> groups)
      : model_(model), groups_(groups), triangles_(model.parts.size()) {}

  void add(const SplitFacets& facets, std::span<const std::uint32_t> corners, bool are_flakes) {
    const std::uint32_t first = positions_.size();
    positions_.insert(positions_.end(), facets.positions.begin(), facets.positions.end());
    origins_.insert(origins_.end(), facets.origins.begin(), facets.origins.end());
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      const std::uint32_t source = facets.origins[corners[i]].triangle;
      triangles_[model_.triangle_parts[source]].push_back(
          {{first + corners[i], first + corners[i + 1], first + corners[i + 2]}, groups_[source], are_flakes});
    }
  }

  /// An instance that has another's texels gets that one's triangles.
  BudgetedMesh finish(const ShapeModel::Data& data) && {
    BudgetedMesh made{model_, {}, {}};
    Mesh& mesh = made.mesh;
    mesh.scene = nullptr;
    std::apply([](auto&... values) { (values.clear(), ...); },
               std::tie(mesh.positions, mesh.normals, mesh.source_uvs, mesh.map_uvs, mesh.colours, mesh.tangents,
                        mesh.triangles, mesh.triangle_parts, mesh.triangle_tiles, mesh.triangle_origins));
    for (std::vector<V2f>& uvs : mesh.uv_sets) uvs.clear();
    std::vector<SurfacePoint> corner_origins;
    for (std::size_t part = 0; part < triangles_.size(); ++part) {
      const bool is_twin = !model_.parts[part].occluder && data.owners[part] != part;
      const Imath::M44f from_owner = is_twin ? data.to_owners[part].inverse() : Imath::M44f();
      std::vector<Made>& own = triangles_[is_twin ? data.owners[part] : part];
      std::ranges::stable_sort(own, {}, &Made::group);
      std::unordered_map<std::uint32_t, std::uint32_t> numbers;
      for (auto [corners, group, is_flake] : own) {
        if (from_owner.determinant() < 0) std::swap(corners[1], corners[2]);
        mesh.triangle_parts.push_back(part);
        mesh.triangle_tiles.push_back(model_.triangle_tiles[origins_[corners[0]].triangle]);
        made.are_flakes.push_back(is_flake);
        for (std::uint32_t& vertex : corners) {
          corner_origins.push_back(origins_[vertex]);
          const auto [entry, is_new] = numbers.try_emplace(vertex, mesh.positions.size());
          if (is_new) add_vertex(mesh, positions_[vertex] * from_owner, origins_[vertex], model_.parts[part].occluder);
          vertex = entry->second;
        }
        mesh.triangles.push_back(corners);
      }
    }
    fill_normals(mesh);
    split_at_mirrors(mesh, mesh.map_uvs);
    made.origins.resize(mesh.positions.size());
    for (std::uint32_t corner = 0; corner < corner_origins.size(); ++corner)
      made.origins[vertex_at(mesh.triangles, corner)] = corner_origins[corner];
    return made;
  }

 private:
  struct Made {
    Triangle corners;
    std::uint32_t group;
    bool is_flake;
  };

  void add_vertex(Mesh& mesh, const V3f& position, const SurfacePoint& origin, bool keeps_normal) const {
    const auto carry = [&](const auto& from, auto& to) {
      if (!from.empty()) to.push_back(interpolate(from, model_.triangles[origin.triangle], origin.weights));
    };
    mesh.positions.push_back(position);
    carry(model_.normals, mesh.normals);
    if (!keeps_normal) mesh.normals.back() = V3f(0);
    carry(model_.source_uvs, mesh.source_uvs);
    carry(model_.map_uvs, mesh.map_uvs);
    carry(model_.colours, mesh.colours);
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) carry(model_.uv_sets[set], mesh.uv_sets[set]);
  }

  const Mesh& model_;
  std::span<const std::uint32_t> groups_;
  std::vector<V3f> positions_;
  std::vector<SurfacePoint> origins_;
  std::vector<std::vector<Made>> triangles_;  ///< by part
};

}  // namespace

BudgetedMesh budgeted_mesh(const WornShape& shape, std::span<const std::uint32_t> groups, std::size_t most_triangles) {
  const ShapeModel::Data& data = shape.state().model;
  const Mesh& mesh = data.mesh;
  std::vector<std::size_t> copies(mesh.parts.size());  // of each part's triangles, in the result
  for (std::size_t part = 0; part < copies.size(); ++part) {
    if (!mesh.parts[part].surroundings) ++copies[mesh.parts[part].occluder ? part : data.owners[part]];
  }
  const auto copies_of = [&](std::uint32_t triangle) { return copies[mesh.triangle_parts[triangle]]; };
  const auto count_of = [&](const SplitFacets& facets, std::span<const std::uint32_t> corners) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < corners.size(); i += 3) count += copies_of(facets.origins[corners[i]].triangle);
    return count;
  };
  const auto is_worn = [&](std::uint32_t triangle) { return ages(mesh, triangle) && copies_of(triangle) > 0; };
  const SplitFacets unaged(mesh, sagged(as_facets(mesh), shape), groups,
                           [&](std::uint32_t t) { return !ages(mesh, t); });
  std::size_t own_count = 0;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) own_count += copies_of(t);

  const double area = ageing_area(mesh);
  const auto detail_for = [](double pixel_m) {
    return ViewDetail{[pixel_m](const V3f&, float) { return static_cast<float>(pixel_m); }};
  };
  const double spare = static_cast<double>(most_triangles - std::min(own_count, most_triangles * 2 / 3));
  const SplitFacets flakes(mesh,
                           sagged(flakes_of(shape, detail_for(std::sqrt(area / 2e6) / 22),
                                            static_cast<std::size_t>(flake_budget * spare) / std::ranges::max(copies)),
                                  shape),
                           groups, is_worn);

  const double facet_count = std::clamp(8.0 * static_cast<double>(most_triangles), 3e4, 2e6);
  const double pixel_m = std::sqrt(9 * area / facet_count) / Tessellation::longest_edge_pixels;
  const Tessellation tessellation = tessellate(mesh, detail_for(pixel_m), static_cast<std::size_t>(3 * facet_count));
  const SplitFacets fine(mesh, sagged(displace(tessellation, shape), shape), groups, is_worn);

  const std::size_t fixed = count_of(unaged, unaged.corners) + count_of(flakes, flakes.corners);
  const std::size_t room = most_triangles - std::min(fixed, most_triangles);
  bool keeps_own_vertices = 5 * own_count <= 3 * most_triangles;
  std::vector<std::uint32_t> corners;
  for (std::size_t target = room;;) {
    corners = fine.simplified(target, keeps_own_vertices);
    const std::size_t count = count_of(fine, corners);
    if (count <= room && count > 0) break;
    if (count > 0 && corners.size() <= 3 * target) {
      target = corners.size() / 3 * room / count;
    } else if (!std::exchange(keeps_own_vertices, false)) {
      fail("--max-triangles {} is too few: the model's UV seams and its parts that don't age need about {}",
           most_triangles, std::max(count + fixed, most_triangles + 1));
    }
  }

  BudgetAssembly assembly(mesh, groups);
  assembly.add(fine, corners, false);
  assembly.add(flakes, flakes.corners, true);
  assembly.add(unaged, unaged.corners, false);
  return std::move(assembly).finish(data);
}

}  // namespace patina
