#pragma once

#include "lane_vectors.h"
#include "patina/trace/triangle_tree.h"

namespace patina {

/// What shadows need to know of a tree's triangles. The tree must outlive it.
struct ShadowTree {
  explicit ShadowTree(const TriangleTree& tree);

  struct Leaf {
    /// A ray that meets a closed shell leaves it somewhere, so only the faces by which it would leave need be asked.
    /// This is 1 where a normal points out of such a shell, -1 where it points in, and 0 on an open one.
    Lanes outward;
    unsigned cut_outs = 0;
  };

  const TriangleTree& triangles;
  std::vector<Leaf> leaves;
};

/// A number for each point of a cluster, a packet at a time.
using ClusterLanes = std::array<Lanes, lane_count>;

/// Up to `size` points that lie close together, in packets that lie closer still.
struct PointCluster {
  static constexpr std::size_t size = lane_count * lane_count;

  /// Spare lanes repeat the last point.
  explicit PointCluster(std::span<const V3f> points);

  V3f centre;
  V3f half_size;
  float radius = 0;
  std::array<LaneVectors, lane_count> offsets;  ///< of each packet's points, from the centre
  LaneVectors packet_offsets;
  Lanes packet_radii;
};

/// Finds which points of a cluster a mesh shades from one direction. Since those rays are parallel, each triangle is
/// found and projected once for all of them. That is several times as quick as tracing them, unless there are
/// nearly as many triangles as points. It is watertight.
///
/// `lit` is above 0 at the points to ask of, and becomes 0 at those that are shaded. `doubt` is set to 1 at those that
/// lie behind a material that may have holes. `direction` is a unit vector.
void cast_shadows(const ShadowTree& tree, const PointCluster& cluster, const V3f& direction, ClusterLanes& lit,
                  ClusterLanes& doubt);

}  // namespace patina
