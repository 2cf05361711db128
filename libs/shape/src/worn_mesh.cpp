#include "patina/shape/worn_mesh.h"

#include "patina/core/parallel.h"
#include "shape_state.h"

namespace patina {
namespace {

/// What is beyond a break is drawn in to its centre, which closes the stump.
void snap_limbs(const Tessellation& tessellation, const WornShape::State& state, WornMesh& worn) {
  std::vector<std::uint8_t> are_gone(worn.positions.size());
  parallel_for(are_gone.size(), [&](std::size_t vertex) {
    const SurfacePatch& patch = tessellation.patches[vertex];
    const std::optional<Stump> stump = patch.footprint_m > 0 ? state.stump_at(patch) : std::nullopt;
    if (!stump) return;
    are_gone[vertex] = 1;
    worn.positions[vertex] = stump->centre;
    worn.normals[vertex] = {stump->axis.x, stump->axis.y, stump->axis.z, 1};
  });
  std::size_t kept = 0;
  for (std::size_t facet = 0; facet < worn.facets.size(); ++facet) {
    const auto [a, b, c] = worn.triangles[facet];
    if (are_gone[a] + are_gone[b] + are_gone[c] > 1) continue;
    worn.facets[kept] = worn.facets[facet];
    worn.triangles[kept++] = {a, b, c};
  }
  worn.facets.resize(kept);
  worn.triangles.resize(kept);
}

}  // namespace

WornMesh as_facets(const Mesh& mesh) {
  WornMesh made{mesh.positions, std::vector(mesh.positions.size(), V4f(0)), mesh.triangles, {}};
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) made.facets.push_back({t});
  return made;
}

WornMesh displace(const Tessellation& tessellation, const WornShape& shape, float strength) {
  const Mesh& mesh = shape.state().model.mesh;
  WornMesh worn = tessellation.mesh;
  parallel_blocks(strength > 0 ? worn.positions.size() : 0, 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<SurfacePatch> patches;
    std::vector<std::size_t> vertices;
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      if (tessellation.patches[vertex].footprint_m == 0) continue;
      patches.push_back(tessellation.patches[vertex]);
      vertices.push_back(vertex);
    }
    std::vector<PatchShade> shades(patches.size());
    shape.shader().shade(patches, shades);
    shape.wear(patches, shades);
    for (std::size_t i = 0; i < patches.size(); ++i) {
      V4f& stored = worn.normals[vertices[i]];
      const V3f normal(stored.x, stored.y, stored.z);
      const float height_m =
          shades[i].height_um * shape.shader().metres_per_um(mesh.triangle_parts[patches[i].triangle]);
      const Rounding rounding = shape.rounding(patches[i], normal);
      worn.positions[vertices[i]] += (normal * height_m + rounding.shift) * strength;
      if (rounding.share > 0)
        stored = {rounding.normal.x, rounding.normal.y, rounding.normal.z, rounding.share * strength};
    }
  });
  if (shape.has_snapped()) snap_limbs(tessellation, shape.state(), worn);
  return worn;
}

void add_facets(WornMesh& mesh, const WornMesh& more) {
  const std::uint32_t first = mesh.positions.size();
  mesh.positions.insert(mesh.positions.end(), more.positions.begin(), more.positions.end());
  mesh.normals.insert(mesh.normals.end(), more.normals.begin(), more.normals.end());
  mesh.facets.insert(mesh.facets.end(), more.facets.begin(), more.facets.end());
  if (!mesh.turns.empty()) mesh.turns.resize(mesh.positions.size());
  for (const auto& [a, b, c] : more.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
}

float sagging_edge_m(const Mesh& mesh) {
  constexpr float facets_a_diagonal = 70;
  return ageing_bounds(mesh).size().length() / facets_a_diagonal;
}

WornMesh sagged(WornMesh worn, const WornShape& shape) {
  const std::optional<Slump>& slump = shape.state().slump;
  if (!slump) return worn;
  const Mesh& mesh = shape.state().model.mesh;
  std::vector<bool> are_held(worn.positions.size());
  for (std::size_t facet = 0; facet < worn.facets.size(); ++facet) {
    if (slump->moves(mesh.triangle_parts[worn.facets[facet].triangle])) continue;
    for (const std::uint32_t vertex : worn.triangles[facet]) are_held[vertex] = true;
  }
  worn.turns.resize(worn.positions.size());
  const auto move = [&](std::size_t vertex) {
    if (are_held[vertex]) return;
    worn.turns[vertex] = slump->turn_at(worn.positions[vertex]);
    worn.positions[vertex] = slump->moved(worn.positions[vertex]);
  };
  parallel_for(worn.positions.size(), move, 1024);
  return worn;
}

}  // namespace patina
