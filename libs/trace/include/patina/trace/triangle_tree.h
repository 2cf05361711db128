#pragma once

#include "patina/patterns/patches.h"
#include "patina/trace/tracer.h"

namespace patina {

/// A mesh's triangles, sixteen to a leaf, under boxes that are sixteen to a node. The mesh must outlive it.
struct TriangleTree {
  explicit TriangleTree(const Mesh& whole);

  /// The nearest point, holes or not, of the triangles that `counts` accepts. It may be asked from any thread.
  /// Embree's point query calls back for each triangle, where this measures a whole leaf at once.
  Hit nearest(const V3f& point, float reach, const std::function<bool(std::uint32_t triangle)>& counts) const;

  /// The boxes of some leaves, or of some nodes of the level below.
  struct Node {
    LaneVectors centres;
    LaneVectors half_sizes{-1e30F, -1e30F, -1e30F};
  };

  /// A triangle in each lane. A spare lane repeats the last, with no normal.
  struct Leaf {
    std::array<LaneVectors, 3> corners;
    LaneVectors normals;
    std::array<std::uint32_t, lane_count> triangles{};
  };

  /// Boxes are this much larger than they need be, for rounding.
  static constexpr float box_slack = 1.0001F;
  static constexpr std::size_t most_levels = 8;

  const Mesh& mesh;
  std::vector<Leaf> leaves;
  std::vector<std::vector<Node>> levels;  ///< from the leaves' up to the root
};

/// For those who ask both of rays and of points.
struct MeshTracer : Tracer, TriangleTree {
  explicit MeshTracer(const Mesh& whole) : Tracer(whole), TriangleTree(whole) {}
};

}  // namespace patina
