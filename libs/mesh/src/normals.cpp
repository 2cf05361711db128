#include "patina/mesh/normals.h"

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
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
  std::vector<V3f> sums(mesh.positions.size(), V3f(0));
  std::vector<float> handedness(mesh.positions.size());
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const auto& [a, b, c] = mesh.triangles[t];
    const V2f first = uvs[b] - uvs[a];
    const V2f second = uvs[c] - uvs[a];
    if (first.cross(second) == 0) continue;
    const float sign = std::copysign(1.0F, first.cross(second));
    const V3f along_u =
        ((mesh.positions[b] - mesh.positions[a]) * second.y - (mesh.positions[c] - mesh.positions[a]) * first.y) * sign;
    for (std::uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
      const std::uint32_t vertex = vertex_at(mesh.triangles, corner);
      const V3f& normal = mesh.normals[vertex];
      const float angle = corner_angle(mesh, corner);
      sums[vertex] += (along_u - normal * normal.dot(along_u)).normalized() * angle;
      handedness[vertex] += sign * angle;
    }
  }

  std::vector<V4f> tangents(sums.size());
  parallel_for(sums.size(), [&](std::size_t vertex) {
    const V3f tangent = sums[vertex].length2() > 1e-12F ? sums[vertex].normalized() : Frame(mesh.normals[vertex]).x;
    tangents[vertex] = {tangent.x, tangent.y, tangent.z, handedness[vertex] < 0 ? -1.0F : 1.0F};
  });
  return tangents;
}

}  // namespace patina
