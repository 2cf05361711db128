#pragma once

#include <Imath/ImathBox.h>

#include "lane_vectors.h"
#include "patina/mesh/mesh.h"

namespace patina {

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
/// nearly as many triangles as points. It is watertight, and may be asked from any thread.
class ShadowTree {
 public:
  explicit ShadowTree(const Mesh& mesh);

  /// `lit` is above 0 at the points to ask of, and becomes 0 at those that are shaded. `doubt` is set to 1 at those
  /// that lie behind a material that may have holes. `direction` is a unit vector.
  void shade(const PointCluster& cluster, const V3f& direction, ClusterLanes& lit, ClusterLanes& doubt) const;

 private:
  /// The boxes of some leaves, or of some nodes of the level below.
  struct Node {
    LaneVectors centres;
    LaneVectors half_sizes{-1e30F, -1e30F, -1e30F};
  };

  /// A triangle in each lane. A spare one has no area.
  struct Leaf {
    std::array<LaneVectors, 3> corners;
    LaneVectors normals;
    unsigned cut_outs = 0;
  };

  struct Search;

  std::vector<Leaf> leaves_;
  std::vector<std::vector<Node>> levels_;  ///< from the leaves' up to the root
};

}  // namespace patina
