#include "shadow_tree.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "space_order.h"

namespace patina {
namespace {

/// Boxes are this much larger than they need be, for rounding.
constexpr float box_slack = 1.0001F;

V3f sizes_of(const V3f& v) {
  return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

[[gnu::always_inline]] inline Lanes sizes_of(const Lanes& x) {
  return max(x, 0 - x);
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
    radius = std::max(radius, std::sqrt(furthest2.y) * box_slack + 1e-12F);
    packet_radii[packet] = std::sqrt(furthest2.x) + 1e-4F * radius;
  }
}

ShadowTree::ShadowTree(const Mesh& mesh) : leaves_((mesh.triangles.size() + lane_count - 1) / lane_count) {
  const std::vector<std::uint32_t> order = space_order(mesh.triangles.size(), [&](std::size_t t) {
    return interpolate(mesh.positions, mesh.triangles[t], V2f(1.0F / 3));
  });
  std::vector<Imath::Box3f> boxes(leaves_.size());
  parallel_for(
      order.size(),
      [&](std::size_t i) {
        Leaf& leaf = leaves_[i / lane_count];
        const std::uint32_t t = order[i];
        for (int corner = 0; corner < 3; ++corner) {
          set_lane(leaf.corners[corner], i % lane_count, mesh.positions[mesh.triangles[t][corner]]);
          boxes[i / lane_count].extendBy(mesh.positions[mesh.triangles[t][corner]]);
        }
        set_lane(leaf.normals, i % lane_count, V3f(area_vector(mesh, t).normalized()));
        if (mesh.materials[mesh.parts[mesh.triangle_parts[t]].material].alpha_mode != AlphaMode::opaque)
          leaf.cut_outs |= 1U << i % lane_count;
      },
      256 * lane_count);
  do {
    std::vector<Node>& nodes = levels_.emplace_back((boxes.size() + lane_count - 1) / lane_count);
    std::vector<Imath::Box3f> above(nodes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const V3f centre = boxes[i].center();
      set_lane(nodes[i / lane_count].centres, i % lane_count, centre);
      set_lane(nodes[i / lane_count].half_sizes, i % lane_count,
               boxes[i].size() * (box_slack / 2) + sizes_of(centre) * 3e-7F);
      above[i / lane_count].extendBy(boxes[i]);
    }
    boxes = std::move(above);
  } while (boxes.size() > 1);
}

/// One cluster in one direction. x and y lie across that, from the cluster's centre.
struct ShadowTree::Search {
  const ShadowTree& tree;
  const PointCluster& cluster;
  Frame frame;
  ClusterLanes& lit;
  ClusterLanes& doubt;
  V3f per_direction{0};
  unsigned open_packets = 0;                                  ///< those with a point that is still lit
  std::array<std::array<Lanes, 2>, lane_count + 1> places{};  ///< of each packet's points, and then of the packets

  /// A leaf's triangles as seen from the light: each edge's a x + b y + c is positive inside, and each plane's
  /// normal . offset + level in its shade.
  struct Outlines {
    std::array<LaneVectors, 3> edges;
    std::array<Lanes, 3> lengths;  ///< of the edges
    std::array<Lanes, 2> lows;
    std::array<Lanes, 2> highs;
    LaneVectors normals;
    Lanes levels;
  };

  /// The boxes that the cluster's own meets on its way.
  [[gnu::always_inline]] unsigned boxes_met(const Node& node) const {
    Lanes enter = 0;
    Lanes leave = 1e38F;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const Lanes middle = (node.centres[axis] - cluster.centre[axis]) * per_direction[axis];
      const Lanes half = (node.half_sizes[axis] + cluster.half_size[axis]) * std::abs(per_direction[axis]);
      enter = max(enter, middle - half);
      leave = min(leave, middle + half);
    }
    return positive_lanes(leave * box_slack - enter);
  }

  /// Returns the triangles that may shade the cluster.
  [[gnu::always_inline]] unsigned project(const Leaf& leaf, Outlines& outlines) const {
    std::array<Lanes, 3> x;
    std::array<Lanes, 3> y;
    const Lanes slant = dot_lanes(leaf.normals, frame.z);
    const Lanes side = where_positive(slant, 1, -1);
    Lanes furthest = -1e38F;
#pragma GCC unroll 3
    for (int corner = 2; corner >= 0; --corner) {
      const LaneVectors& from = leaf.corners[corner];
      const LaneVectors offset{from[0] - cluster.centre.x, from[1] - cluster.centre.y, from[2] - cluster.centre.z};
      x[corner] = dot_lanes(offset, frame.x);
      y[corner] = dot_lanes(offset, frame.y);
      furthest = max(furthest, dot_lanes(offset, frame.z));
      if (corner == 0)
        outlines.levels =
            side * (offset[0] * leaf.normals[0] + offset[1] * leaf.normals[1] + offset[2] * leaf.normals[2]);
    }
    outlines.lows = {min(min(x[0], x[1]), x[2]), min(min(y[0], y[1]), y[2])};
    outlines.highs = {max(max(x[0], x[1]), x[2]), max(max(y[0], y[1]), y[2])};
    Lanes is_near =
        min(min(min(outlines.highs[0], outlines.highs[1]), furthest), 0 - max(outlines.lows[0], outlines.lows[1])) +
        cluster.radius;
    if (!is_near.any_positive()) return 0;

    Lanes deepest = outlines.levels;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      outlines.normals[i] = (0 - side) * leaf.normals[i];
      deepest = deepest + sizes_of(leaf.normals[i]) * cluster.half_size[i];
      // The two triangles at an edge get the same numbers with opposite signs, so no ray passes between them.
      const int next = (i + 1) % 3;
      LaneVectors& edge = outlines.edges[i];
      edge[0] = side * (y[i] - y[next]);
      edge[1] = side * (x[next] - x[i]);
      edge[2] = side * (x[i] * y[next] - x[next] * y[i]);
      // This is no shorter, and at most a twelfth longer.
      const Lanes a = sizes_of(edge[0]);
      const Lanes b = sizes_of(edge[1]);
      outlines.lengths[i] = max(a, b) + 0.4143F * min(a, b);
      is_near = min(is_near, edge[2] + outlines.lengths[i] * cluster.radius);
    }
    const Lanes area =
        side * (outlines.edges[0][0] * outlines.edges[1][1] - outlines.edges[0][1] * outlines.edges[1][0]);
    return positive_lanes(min(min(is_near, deepest), min(area, sizes_of(slant))));
  }

  /// Those that a triangle may shade.
  [[gnu::always_inline]] unsigned packets_behind(const Outlines& outlines, int triangle) const {
    const auto& [x, y] = places[lane_count];
    const Lanes& radii = cluster.packet_radii;
    Lanes is_near =
        min(min(min(x - outlines.lows[0][triangle], outlines.highs[0][triangle] - x),
                min(y - outlines.lows[1][triangle], outlines.highs[1][triangle] - y)),
            dot_lanes(cluster.packet_offsets, lane_of(outlines.normals, triangle)) + outlines.levels[triangle]) +
        radii;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const LaneVectors& edge = outlines.edges[i];
      is_near = min(is_near, x * edge[0][triangle] + y * edge[1][triangle] +
                                 (radii * outlines.lengths[i][triangle] + edge[2][triangle]));
    }
    return positive_lanes(is_near);
  }

  /// It is not above 0 at the points that the triangle shades.
  [[gnu::always_inline]] Lanes misses(const Outlines& outlines, int triangle, int packet) const {
    const auto& [x, y] = places[packet];
    Lanes inside = dot_lanes(cluster.offsets[packet], lane_of(outlines.normals, triangle)) + outlines.levels[triangle];
#pragma GCC unroll 3
    for (const LaneVectors& edge : outlines.edges)
      inside = min(inside, x * edge[0][triangle] + y * edge[1][triangle] + edge[2][triangle]);
    return 0 - inside;
  }

  [[gnu::always_inline]] void cast(const Leaf& leaf, Outlines& outlines) {
    // The pairs of a triangle and a packet are found first, so that no branch waits for arithmetic.
    std::array<std::uint16_t, lane_count> packets{};
    for (unsigned triangles = project(leaf, outlines); triangles != 0; triangles &= triangles - 1)
      packets[std::countr_zero(triangles)] = packets_behind(outlines, std::countr_zero(triangles)) & open_packets;
    const auto words = std::bit_cast<std::array<std::uint64_t, 4>>(packets);
    unsigned closed = 0;
    for (int word = 0; word < 4; ++word) {
      for (std::uint64_t pairs = words[word]; pairs != 0; pairs &= pairs - 1) {
        const int triangle = 4 * word + std::countr_zero(pairs) / 16;
        const int packet = std::countr_zero(pairs) % 16;
        const Lanes is_missed = misses(outlines, triangle, packet);
        if ((leaf.cut_outs >> triangle & 1U) != 0) {
          doubt[packet] = where_positive(is_missed, doubt[packet], 1);
          continue;
        }
        lit[packet] = where_positive(is_missed, lit[packet], 0);
        closed |= static_cast<unsigned>(!lit[packet].any_positive()) << packet;
      }
    }
    open_packets &= ~closed;
  }

  [[gnu::always_inline]] void run() {
    for (std::size_t packet = 0; packet <= lane_count; ++packet) {
      const LaneVectors& offsets = packet < lane_count ? cluster.offsets[packet] : cluster.packet_offsets;
      places[packet] = {dot_lanes(offsets, frame.x), dot_lanes(offsets, frame.y)};
      if (packet < lane_count) open_packets |= static_cast<unsigned>(lit[packet].any_positive()) << packet;
    }
    for (int axis = 0; axis < 3; ++axis)
      per_direction[axis] = 1 / std::copysign(std::max(std::abs(frame.z[axis]), 1e-7F), frame.z[axis]);

    // For each level, the node in hand and its boxes that are still to be opened.
    std::array<std::pair<std::size_t, unsigned>, 8> path{};
    Outlines outlines;
    const std::size_t top = tree.levels_.size() - 1;
    path[top] = {0, boxes_met(tree.levels_[top][0])};
    for (std::size_t level = top; level <= top && open_packets != 0;) {
      auto& [node, boxes] = path[level];
      if (boxes == 0) {
        ++level;
        continue;
      }
      const std::size_t child = node * lane_count + std::countr_zero(boxes);
      boxes &= boxes - 1;
      if (level > 0) {
        --level;
        path[level] = {child, boxes_met(tree.levels_[level][child])};
        continue;
      }
      cast(tree.leaves_[child], outlines);
    }
  }
};

void ShadowTree::shade(const PointCluster& cluster, const V3f& direction, ClusterLanes& lit,
                       ClusterLanes& doubt) const {
  vectorised([&] { Search{*this, cluster, Frame(direction), lit, doubt}.run(); });
}

}  // namespace patina
