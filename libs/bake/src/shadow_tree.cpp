#include "shadow_tree.h"

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

bool may_have_holes(const Mesh& mesh, std::size_t triangle) {
  return mesh.materials[mesh.parts[mesh.triangle_parts[triangle]].material].alpha_mode != AlphaMode::opaque;
}

/// For each triangle, the sign of its shell's volume, or 0 if that is not closed.
std::vector<float> outward_signs(const Mesh& mesh) {
  const std::vector<std::uint32_t> opposites = opposite_edges(welded_triangles(mesh));
  DisjointSets shells(mesh.triangles.size());
  for (std::uint32_t edge = 0; edge < opposites.size(); ++edge) {
    if (opposites[edge] < edge) shells.unite(edge / 3, opposites[edge] / 3);
  }
  std::vector<double> volumes(mesh.triangles.size());
  for (std::uint32_t t = 0; t < volumes.size(); ++t) {
    const bool is_open =
        may_have_holes(mesh, t) || std::ranges::count(std::span(opposites).subspan(3 * t, 3), no_edge) > 0;
    volumes[shells.find(t)] += is_open ? NAN : area_vector(mesh, t).dot(V3d(mesh.positions[mesh.triangles[t][0]]));
  }
  std::vector<float> signs(volumes.size());
  for (std::uint32_t t = 0; t < signs.size(); ++t) {
    const double volume = volumes[shells.find(t)];
    signs[t] = volume > 0 ? 1 : volume < 0 ? -1 : 0;
  }
  return signs;
}

}  // namespace

PointCluster::PointCluster(std::span<const V3f> points) {
  Imath::Box3f whole;
  for (const V3f& point : points) whole.extendBy(point);
  centre = whole.center();
  half_size = V3f(0);
  for (std::size_t packet = 0; packet < lane_count; ++packet) {
    Imath::Box3f box;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const V3f offset = points[std::min(packet * lane_count + lane, points.size() - 1)] - centre;
      set_lane(offsets[packet], lane, offset);
      box.extendBy(offset);
    }
    V2f furthest2(0);  // from the packet's centre, and from the cluster's
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const V3f offset = lane_of(offsets[packet], lane);
      furthest2 = {std::max(furthest2.x, (offset - box.center()).length2()), std::max(furthest2.y, offset.length2())};
      for (int axis = 0; axis < 3; ++axis) half_size[axis] = std::max(half_size[axis], std::abs(offset[axis]));
    }
    set_lane(packet_offsets, packet, box.center());
    radius = std::max(radius, std::sqrt(furthest2.y) * TriangleTree::box_slack + 1e-12F);
    packet_radii[packet] = std::sqrt(furthest2.x) + 1e-4F * radius;
  }
}

ShadowTree::ShadowTree(const TriangleTree& tree) : triangles(tree), leaves(tree.leaves.size()) {
  const std::vector<float> signs = outward_signs(tree.mesh);
  parallel_for(leaves.size(), [&](std::size_t leaf) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const std::uint32_t triangle = tree.leaves[leaf].triangles[lane];
      leaves[leaf].outward[lane] = signs[triangle];
      if (may_have_holes(tree.mesh, triangle)) leaves[leaf].cut_outs |= 1U << lane;
    }
  });
}

}  // namespace patina
