#include <span>

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"
#include "repair.h"

namespace patina {
namespace {

constexpr float back_to_back_cosine = -0.9999F;
/// As a share of the coordinates' size: twice what a ray is lifted by.
constexpr float parting_share = 8e-6F;

/// A material that has a back face behind most of its faces must be drawn from the front alone.
void cull_backed_materials(const std::vector<char>& is_backed, Mesh& mesh) {
  std::vector<std::ptrdiff_t> majorities(mesh.materials.size());
  for (std::size_t t = 0; t < is_backed.size(); ++t) {
    majorities[mesh.parts[mesh.triangle_parts[t]].material] += is_backed[t] != 0 ? 1 : -1;
  }
  for (std::size_t i = 0; i < majorities.size(); ++i) {
    if (majorities[i] > 0) mesh.materials[i].double_sided = false;
  }
}

}  // namespace

bool part_two_sided_faces(Mesh& mesh, std::span<const Triangle> welded, std::span<const std::uint32_t> neighbours) {
  std::vector<V3f> normals(welded.size());
  parallel_for(normals.size(), [&](std::size_t t) { normals[t] = V3f(area_vector(mesh, t).normalized()); });
  const auto agreement = [&](std::uint32_t a, std::uint32_t b) { return normals[a / 3].dot(normals[b / 3]); };
  const auto key = [&](std::uint32_t edge) {
    return std::pair(vertex_at(welded, edge), vertex_at(welded, next_corner(edge)));
  };

  // Two faces lie back to back if they share an edge, which they run along in opposite ways, and face opposite ways.
  std::vector<std::uint32_t> doubtful;
  for (std::uint32_t edge = 0; edge < neighbours.size(); ++edge) {
    if (neighbours[edge] == no_edge || agreement(edge, neighbours[edge]) < back_to_back_cosine)
      doubtful.push_back(edge);
  }
  std::ranges::stable_sort(doubtful, {}, key);
  std::vector<char> is_backed(welded.size());
  std::map<std::uint32_t, std::uint32_t> flattest;
  for (const std::uint32_t edge : doubtful) {
    float best = back_to_back_cosine;
    const std::pair reversed(key(edge).second, key(edge).first);
    const auto first = std::ranges::lower_bound(doubtful, reversed, {}, key);
    for (const std::uint32_t other : std::span(first, std::min<std::size_t>(doubtful.end() - first, 16))) {
      if (key(other) != reversed) break;
      if (agreement(edge, other) < back_to_back_cosine) is_backed[edge / 3] = 1;
      if (agreement(edge, other) <= best) continue;
      best = agreement(edge, other);
      flattest[edge] = other;
    }
  }
  if (std::ranges::count(is_backed, 1) == 0) return false;

  DisjointSets joined(neighbours.size());
  for (std::uint32_t edge = 0; edge < neighbours.size(); ++edge) {
    const std::uint32_t other = neighbours[edge];
    if (other != no_edge && agreement(edge, other) >= back_to_back_cosine) {
      joined.unite(edge, vertex_at(welded, edge) == vertex_at(welded, other) ? other : next_corner(other));
    }
  }
  for (const auto& [edge, other] : flattest) {
    if (flattest.contains(other) && flattest.at(other) == edge) joined.unite(edge, next_corner(other));
  }
  // A corner moves only with all the faces of its side about that point, so that no crack opens.
  std::vector<std::uint32_t> fans = std::move(joined).labels();
  std::vector<V3f> outward(fans.size(), V3f(0));
  std::vector<char> is_held(fans.size());
  for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
    outward[fans[corner]] += normals[corner / 3];
    if (is_backed[corner / 3] == 0) is_held[fans[corner]] = 1;
  }
  for (std::uint32_t& fan : fans) fan = is_held[fan] != 0 ? no_edge : fan;
  if (std::ranges::count(fans, no_edge) == std::ssize(fans)) return false;

  const Imath::Box3f bounds = ageing_bounds(mesh);
  const float parting = parting_share * std::max(bounds.min.length(), bounds.max.length());
  const std::vector<std::uint32_t> vertex_fans = split_vertices(mesh, fans);
  for (std::size_t vertex = 0; vertex < vertex_fans.size(); ++vertex) {
    if (vertex_fans[vertex] != no_edge) mesh.positions[vertex] += outward[vertex_fans[vertex]].normalized() * parting;
  }
  cull_backed_materials(is_backed, mesh);
  return true;
}

}  // namespace patina
