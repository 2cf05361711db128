#include <fmt/core.h>

#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"
#include "repair.h"

namespace patina {
namespace {

// A piece has an inside if round holes with its border's length would be less than this share of its area. A hemisphere
// has 0.5 and an open box 0.25, and either may be meant as a basin.
constexpr double nearly_closed_share = 0.2;

struct Shell {
  std::vector<std::uint32_t> triangles;
  Imath::Box3f bounds;
  double volume = 0;  ///< once the faces agree; 0 if it has no inside
};

/// Spreads from `seed` over edges that just two faces share, and marks in `turned` the faces that go against most.
Shell grow_shell(const Mesh& mesh, const std::vector<Triangle>& welded, const std::vector<std::uint32_t>& neighbours,
                 std::uint32_t seed, std::vector<char>& seen, std::vector<char>& turned) {
  Shell shell{{seed}, {}, 0};
  seen[seed] = 1;
  double area = 0;
  double turned_area = 0;
  double border = 0;
  double volume = 0;
  V3d moment(0);
  V3d net_area(0);
  for (std::size_t i = 0; i < shell.triangles.size(); ++i) {
    const std::uint32_t t = shell.triangles[i];
    const V3d face = area_vector(mesh, t) * (turned[t] != 0 ? -1.0 : 1.0);
    const V3d point(mesh.positions[welded[t][0]]);
    area += face.length();
    turned_area += turned[t] != 0 ? face.length() : 0;
    volume += face.dot(point) / 3;
    moment += point * face.length();
    net_area += face;
    for (std::uint32_t edge = 3 * t; edge < 3 * t + 3; ++edge) {
      const V3f& from = mesh.positions[vertex_at(welded, edge)];
      shell.bounds.extendBy(from);
      const std::uint32_t other = neighbours[edge];
      if (other == no_edge) border += (mesh.positions[vertex_at(welded, next_corner(edge))] - from).length();
      if (other == no_edge || seen[other / 3] != 0) continue;
      seen[other / 3] = 1;
      turned[other / 3] = (turned[t] != 0) != (vertex_at(welded, edge) == vertex_at(welded, other));
      shell.triangles.push_back(other / 3);
    }
  }
  // Taken about the piece's own middle, so that a hole counts the same wherever the piece stands.
  if (border * border / (4 * pi) < nearly_closed_share * area) shell.volume = volume - net_area.dot(moment / area) / 3;
  if (turned_area > area / 2) {
    for (const std::uint32_t t : shell.triangles) turned[t] ^= 1;
    shell.volume = -shell.volume;
  }
  return shell;
}

void face_normals_outward(Mesh& mesh) {
  std::vector<V3f> facing(mesh.positions.size(), V3f(0));
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const V3f normal(area_vector(mesh, t).normalized());
    for (const std::uint32_t vertex : mesh.triangles[t]) facing[vertex] += normal;
  }
  for (std::size_t vertex = 0; vertex < facing.size(); ++vertex) {
    // One that lies nearly in the surface is no use either way round, and is left for `fill_normals`.
    const float agreement = mesh.normals[vertex].dot(facing[vertex].normalized());
    mesh.normals[vertex] *= agreement > 0 ? 1.0F : agreement < -0.7F ? -1.0F : 0.0F;
    if (!mesh.tangents.empty() && agreement <= 0) mesh.tangents[vertex] = V4f(0);
  }
}

}  // namespace

void orient_faces(Mesh& mesh, Journal& journal) {
  std::vector<Triangle> welded = welded_triangles(mesh);
  std::vector<std::uint32_t> neighbours = opposite_edges(welded, EdgeMatch::sole_neighbour);
  if (part_two_sided_faces(mesh, welded, neighbours)) {
    welded = welded_triangles(mesh);
    neighbours = opposite_edges(welded, EdgeMatch::sole_neighbour);
  }
  std::vector<char> seen(welded.size());
  std::vector<char> turned(welded.size());
  std::vector<Shell> inward;
  std::vector<Imath::Box3f> solids;
  for (std::uint32_t t = 0; t < welded.size(); ++t) {
    if (seen[t] != 0) continue;
    Shell shell = grow_shell(mesh, welded, neighbours, t, seen, turned);
    if (shell.volume > 0 && ages(mesh, t)) solids.push_back(shell.bounds);
    if (shell.volume < 0) inward.push_back(std::move(shell));
  }
  const auto stray_count = std::count(turned.begin(), turned.end(), 1);
  if (stray_count > 0) {
    journal.notice(
        fmt::format("turned round {} face{} wound against the rest", stray_count, stray_count == 1 ? "" : "s"));
  }

  // A piece that faces inward within a solid one is the wall of a cavity.
  std::erase_if(inward, [&](const Shell& shell) {
    return std::any_of(solids.begin(), solids.end(), [&](const Imath::Box3f& solid) {
      return solid.intersects(shell.bounds.min) && solid.intersects(shell.bounds.max);
    });
  });
  for (const Shell& shell : inward) {
    for (const std::uint32_t t : shell.triangles) turned[t] ^= 1;
  }
  if (!inward.empty()) {
    journal.notice(
        fmt::format("turned {} inside-out piece{} the right way", inward.size(), inward.size() == 1 ? "" : "s"));
  }

  for (std::size_t t = 0; t < turned.size(); ++t) {
    if (turned[t] == 0) continue;
    std::swap(mesh.triangles[t][1], mesh.triangles[t][2]);
    mesh.triangle_origins[t] ^= 1;
  }
  face_normals_outward(mesh);
}

}  // namespace patina
