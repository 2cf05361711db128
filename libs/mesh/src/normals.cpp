#include "patina/mesh/normals.h"

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/mesh/first_equal.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

constexpr double crease_degrees = 40;

float corner_angle(const Mesh& mesh, std::uint32_t corner) {
  const auto position = [&](std::uint32_t c) { return V3d(mesh.positions[vertex_at(mesh.triangles, c)]); };
  const V3d a = position(next_corner(corner)) - position(corner);
  const V3d b = position(next_corner(next_corner(corner))) - position(corner);
  return static_cast<float>(std::atan2(a.cross(b).length(), a.dot(b)));
}

/// 1 if the UVs run counter-clockwise, -1 if they are mirrored, and 0 if they have no area.
float uv_hand(const std::vector<V2f>& uvs, const Triangle& triangle) {
  const float area = (uvs[triangle[1]] - uvs[triangle[0]]).cross(uvs[triangle[2]] - uvs[triangle[0]]);
  return area == 0 ? 0 : std::copysign(1.0F, area);
}

/// For each corner, the first of those around the same point that no crease parts it from.
std::vector<std::uint32_t> smooth_fans(const Mesh& mesh, const std::vector<V3f>& face_normals) {
  const std::vector<std::uint32_t> opposites = opposite_edges(welded_triangles(mesh));
  const float crease_cosine = std::cos(radians(crease_degrees));
  DisjointSets fans(opposites.size());
  for (std::uint32_t edge = 0; edge < opposites.size(); ++edge) {
    const std::uint32_t other = opposites[edge];
    if (other != no_edge && face_normals[edge / 3].dot(face_normals[other / 3]) > crease_cosine) {
      fans.unite(edge, next_corner(other));
    }
  }
  return std::move(fans).labels();
}

}  // namespace

void fill_normals(Mesh& mesh) {
  mesh.normals.resize(mesh.positions.size(), V3f(0));
  if (std::find(mesh.normals.begin(), mesh.normals.end(), V3f(0)) == mesh.normals.end()) return;

  std::vector<V3f> face_normals(mesh.triangles.size());
  parallel_for(face_normals.size(), [&](std::size_t t) { face_normals[t] = V3f(area_vector(mesh, t).normalized()); });
  std::vector<std::uint32_t> fans = smooth_fans(mesh, face_normals);

  // Weighting by angle makes the result independent of how polygons were cut into triangles. Weighting by size keeps a
  // wide face flat beside a narrow bevel.
  std::vector<V3f> sums(fans.size());
  parallel_for(fans.size(), [&](std::size_t corner) {
    const auto size = static_cast<float>(std::sqrt(area_vector(mesh, corner / 3).length()));
    sums[corner] = face_normals[corner / 3] * (corner_angle(mesh, corner) * size);
  });
  for (std::uint32_t corner = 0; corner < fans.size(); ++corner) {
    if (fans[corner] != corner) sums[fans[corner]] += sums[corner];
    if (mesh.normals[vertex_at(mesh.triangles, corner)] != V3f(0)) fans[corner] = no_edge;
  }

  const std::vector<std::uint32_t> vertex_fans = split_vertices(mesh, fans);
  parallel_for(vertex_fans.size(), [&](std::size_t vertex) {
    const std::uint32_t fan = vertex_fans[vertex];
    if (fan != no_edge) mesh.normals[vertex] = sums[fan] == V3f(0) ? face_normals[fan / 3] : sums[fan].normalized();
  });
}

std::vector<V4f> vertex_tangents(const Mesh& mesh, const std::vector<V2f>& uvs) {
  // Vertices that differ only in a colour or in another UV set have one tangent.
  const std::vector<std::uint32_t> firsts = first_equal(
      uvs.size(), [&](std::size_t i) { return position_hash(mesh.positions[i]); },
      [&](std::size_t a, std::size_t b) {
        return mesh.positions[a] == mesh.positions[b] && mesh.normals[a] == mesh.normals[b] && uvs[a] == uvs[b];
      });
  std::vector<std::array<V3f, 2>> sums(uvs.size(), {V3f(0), V3f(0)});  // for each hand
  std::vector<float> handedness(uvs.size());
  for (const Triangle& triangle : mesh.triangles) {
    const auto& [a, b, c] = triangle;
    const float sign = uv_hand(uvs, triangle);
    if (sign == 0) continue;
    const V3f along_u = ((mesh.positions[b] - mesh.positions[a]) * (uvs[c] - uvs[a]).y -
                         (mesh.positions[c] - mesh.positions[a]) * (uvs[b] - uvs[a]).y) *
                        sign;
    for (int k = 0; k < 3; ++k) {
      const std::uint32_t vertex = triangle[k];
      const V3f& normal = mesh.normals[vertex];
      const auto level = [&](const V3f& vector) { return (vector - normal * normal.dot(vector)).normalized(); };
      const auto side = [&](int step) {
        return level(mesh.positions[triangle[(k + step) % 3]] - mesh.positions[vertex]);
      };
      const float angle = std::acos(std::clamp(side(1).dot(side(2)), -1.0F, 1.0F));
      sums[firsts[vertex]][sign < 0 ? 1 : 0] += level(along_u) * angle;
      handedness[vertex] += sign * angle;
    }
  }

  std::vector<V4f> tangents(sums.size());
  parallel_for(sums.size(), [&](std::size_t vertex) {
    const V3f& sum = sums[firsts[vertex]][handedness[vertex] < 0 ? 1 : 0];
    const V3f tangent = sum.length2() > 1e-12F ? sum.normalized() : Frame(mesh.normals[vertex]).x;
    tangents[vertex] = {tangent.x, tangent.y, tangent.z, handedness[vertex] < 0 ? -1.0F : 1.0F};
  });
  return tangents;
}

std::vector<V4f> map_tangents(const Mesh& mesh) {
  std::vector<V4f> tangents = vertex_tangents(mesh, mesh.map_uvs);
  if (mesh.tangents.empty() || mesh.source_uvs.empty()) return tangents;
  std::vector<char> lies_apart(mesh.parts.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto& [a, b, c] = mesh.triangles[t];
    const TextureUse& use = mesh.materials[mesh.parts[mesh.triangle_parts[t]].material].normal_texture;
    const std::vector<V2f>& own = use.on_source_uvs ? mesh.source_uvs : mesh.uv_sets[use.uv_set];
    const auto shift = [&](std::uint32_t vertex) { return own[vertex] - mesh.map_uvs[vertex]; };
    if (std::max((shift(b) - shift(a)).length(), (shift(c) - shift(a)).length()) > same_uv_margin) {
      lies_apart[mesh.triangle_parts[t]] = 1;
    }
  }
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      if (lies_apart[mesh.triangle_parts[t]] == 0 && mesh.tangents[vertex].w != 0)
        tangents[vertex] = mesh.tangents[vertex];
    }
  }
  return tangents;
}

void split_at_mirrors(Mesh& mesh, const std::vector<V2f>& uvs) {
  if (uvs.empty()) return;
  std::vector<std::uint32_t> hands(3 * mesh.triangles.size());
  std::vector<char> seen(uvs.size());
  for (std::uint32_t corner = 0; corner < hands.size(); ++corner) {
    hands[corner] = uv_hand(uvs, mesh.triangles[corner / 3]) < 0 ? 2 : 1;
    seen[vertex_at(mesh.triangles, corner)] |= static_cast<char>(hands[corner]);
  }
  if (std::ranges::find(seen, 3) != seen.end()) split_vertices(mesh, hands);
}

}  // namespace patina
