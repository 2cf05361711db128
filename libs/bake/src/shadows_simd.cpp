#include <bit>

#include "shadow_tree.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "shadows_simd.cpp"
#include <hwy/foreach_target.h>

#include "patina/patterns/vectors_simd.h"

HWY_BEFORE_NAMESPACE();
namespace patina::HWY_NAMESPACE {

/// Bit i is set if `test(first)`, which covers the lanes from `first` on, holds in lane i.
template <class Test>
HWY_INLINE unsigned lanes_where(const Test& test) {
  unsigned found = 0;
#pragma GCC unroll 4
  for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(FloatTag(), test(first), bytes.data());
    found |= (bytes[0] | (vector_lanes > 8 ? bytes[1] << 8 : 0)) << first;
  }
  return found;
}

HWY_INLINE Floats least(Floats a, Floats b, Floats c) {
  return hn::Min(hn::Min(a, b), c);
}

HWY_INLINE Floats most(Floats a, Floats b, Floats c) {
  return hn::Max(hn::Max(a, b), c);
}

/// One cluster in one direction. x and y lie across that, from the cluster's centre.
class ShadowSearch {
 public:
  HWY_INLINE ShadowSearch(const ShadowTree& tree, const PointCluster& cluster, const V3f& direction)
      : tree_(tree), cluster_(cluster), frame_(direction) {
    for (int axis = 0; axis < 3; ++axis)
      per_direction_[axis] = 1 / std::copysign(std::max(std::abs(direction[axis]), 1e-7F), direction[axis]);
  }

  HWY_INLINE void run(ClusterLanes& lit, ClusterLanes& doubt) {
    for (std::size_t packet = 0; packet <= lane_count; ++packet) {
      const LaneVectors& offsets = packet < lane_count ? cluster_.offsets[packet] : cluster_.packet_offsets;
      for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
        hn::Store(dot(load(offsets, first), vectors(frame_.x)), FloatTag(), &places_[packet][0][first]);
        hn::Store(dot(load(offsets, first), vectors(frame_.y)), FloatTag(), &places_[packet][1][first]);
      }
      if (packet == lane_count) break;
      lit_[packet] = lanes_where([&](std::size_t first) HWY_ATTR { return load(lit[packet], first) > floats(0); });
      open_packets_ |= static_cast<unsigned>(lit_[packet] != 0) << packet;
    }
    if (open_packets_ != 0 && !tree_.leaves.empty()) descend();
    for (std::size_t packet = 0; packet < lane_count; ++packet) {
      for (std::size_t first = 0; first < lane_count; first += vector_lanes) {
        const auto among = [&](unsigned lanes) HWY_ATTR {
          const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{lanes >> first});
          return hn::LoadMaskBits(FloatTag(), bytes.data());
        };
        store(hn::IfThenElseZero(among(lit_[packet]), load(lit[packet], first)), lit[packet], first);
        store(hn::IfThenElseZero(among(doubted_[packet]), floats(1)), doubt[packet], first);
      }
    }
  }

 private:
  using Row = float[lane_count];

  /// A leaf's triangles as seen from the light: each edge's a x + b y + c is positive inside, and each plane's
  /// normal . offset + level in its shade.
  struct alignas(64) Outlines {
    Row edges[3][3];
    Row lengths[3];  ///< of the edges
    Row lows[2];
    Row highs[2];
    Row normals[3];
    Row levels;
  };

  HWY_INLINE void descend() {
    // For each level, the node in hand and its boxes that are still to be opened.
    std::array<std::pair<std::size_t, unsigned>, TriangleTree::most_levels> path{};
    const std::size_t top = tree_.triangles.levels.size() - 1;
    path[top] = {0, boxes_met(tree_.triangles.levels[top][0])};
    for (std::size_t level = top; level <= top && open_packets_ != 0;) {
      auto& [node, boxes] = path[level];
      if (boxes == 0) {
        ++level;
        continue;
      }
      const std::size_t child = node * lane_count + std::countr_zero(boxes);
      boxes &= boxes - 1;
      if (level == 0) {
        cast(child);
        continue;
      }
      --level;
      path[level] = {child, boxes_met(tree_.triangles.levels[level][child])};
    }
  }

  /// The boxes that the cluster's own meets on its way.
  HWY_INLINE unsigned boxes_met(const TriangleTree::Node& node) const {
    return lanes_where([&](std::size_t first) HWY_ATTR {
      Floats enter = floats(0);
      Floats leave = floats(1e38F);
#pragma GCC unroll 3
      for (int axis = 0; axis < 3; ++axis) {
        const Floats middle =
            (load(node.centres[axis], first) - floats(cluster_.centre[axis])) * floats(per_direction_[axis]);
        const Floats half = (load(node.half_sizes[axis], first) + floats(cluster_.half_size[axis])) *
                            floats(std::abs(per_direction_[axis]));
        enter = hn::Max(enter, middle - half);
        leave = hn::Min(leave, middle + half);
      }
      return leave * floats(TriangleTree::box_slack) > enter;
    });
  }

  /// Of the triangles from `first` on. Returns those that may shade the cluster.
  HWY_INLINE hn::Mask<FloatTag> project(const TriangleTree::Leaf& leaf, const Lanes& outward, std::size_t first) {
    const auto keep = [first](Floats values, Row& row) HWY_ATTR { hn::Store(values, FloatTag(), &row[first]); };
    const Vectors normal = load(leaf.normals, first);
    const Floats slant = dot(normal, vectors(frame_.z));
    const auto is_seen = slant * load(outward, first) >= floats(0);
    if (hn::AllFalse(FloatTag(), is_seen)) return is_seen;

    const auto offset_of = [&](int corner)
                               HWY_ATTR { return load(leaf.corners[corner], first) - vectors(cluster_.centre); };
    const Vectors offsets[]{offset_of(0), offset_of(1), offset_of(2)};
    const auto along = [&](int corner, const V3f& axis) HWY_ATTR { return dot(offsets[corner], vectors(axis)); };
    const Floats x[]{along(0, frame_.x), along(1, frame_.x), along(2, frame_.x)};
    const Floats y[]{along(0, frame_.y), along(1, frame_.y), along(2, frame_.y)};
    const Floats low_x = least(x[0], x[1], x[2]);
    const Floats low_y = least(y[0], y[1], y[2]);
    const Floats high_x = most(x[0], x[1], x[2]);
    const Floats high_y = most(y[0], y[1], y[2]);
    const Floats furthest = most(along(0, frame_.z), along(1, frame_.z), along(2, frame_.z));
    Floats is_near = hn::Min(least(high_x, high_y, furthest), hn::Neg(hn::Max(low_x, low_y))) + floats(cluster_.radius);
    keep(low_x, outlines_.lows[0]);
    keep(low_y, outlines_.lows[1]);
    keep(high_x, outlines_.highs[0]);
    keep(high_y, outlines_.highs[1]);

    const Floats side = hn::IfThenElse(slant > floats(0), floats(1), floats(-1));
    const Floats level = side * dot(offsets[0], normal);
    keep(level, outlines_.levels);
    keep(hn::Neg(side) * normal.x, outlines_.normals[0]);
    keep(hn::Neg(side) * normal.y, outlines_.normals[1]);
    keep(hn::Neg(side) * normal.z, outlines_.normals[2]);
    const Floats deepest =
        level + dot({hn::Abs(normal.x), hn::Abs(normal.y), hn::Abs(normal.z)}, vectors(cluster_.half_size));
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      // The two triangles at an edge get the same numbers with opposite signs, so no ray passes between them.
      const int next = (i + 1) % 3;
      const Floats a = side * (y[i] - y[next]);
      const Floats b = side * (x[next] - x[i]);
      const Floats c = side * (x[i] * y[next] - x[next] * y[i]);
      // This is no shorter, and at most a twelfth longer.
      const Floats length =
          hn::MulAdd(floats(0.4143F), hn::Min(hn::Abs(a), hn::Abs(b)), hn::Max(hn::Abs(a), hn::Abs(b)));
      keep(a, outlines_.edges[i][0]);
      keep(b, outlines_.edges[i][1]);
      keep(c, outlines_.edges[i][2]);
      keep(length, outlines_.lengths[i]);
      is_near = hn::Min(is_near, hn::MulAdd(length, floats(cluster_.radius), c));
    }
    const Floats area = side * ((y[0] - y[1]) * (x[2] - x[1]) - (x[1] - x[0]) * (y[1] - y[2]));
    return hn::And(is_seen, hn::Min(least(is_near, deepest, area), hn::Abs(slant)) > floats(0));
  }

  /// How far inside a triangle's shadow some points lie. With `Radii`, they are the packets' balls.
  template <bool Radii>
  HWY_INLINE Floats depth_in_shadow(int triangle, int packet, std::size_t first) const {
    const auto own = [triangle](const Row& row) HWY_ATTR { return floats(row[triangle]); };
    const Floats x = hn::Load(FloatTag(), &places_[packet][0][first]);
    const Floats y = hn::Load(FloatTag(), &places_[packet][1][first]);
    const Vectors point = load(Radii ? cluster_.packet_offsets : cluster_.offsets[packet], first);
    const Floats radii = load(cluster_.packet_radii, first);
    const Outlines& shape = outlines_;
    Floats depth = hn::MulAdd(
        point.x, own(shape.normals[0]),
        hn::MulAdd(point.y, own(shape.normals[1]), hn::MulAdd(point.z, own(shape.normals[2]), own(shape.levels))));
    if (Radii) {
      depth = least(depth, hn::Min(x - own(shape.lows[0]), own(shape.highs[0]) - x),
                    hn::Min(y - own(shape.lows[1]), own(shape.highs[1]) - y)) +
              radii;
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const Floats c =
          Radii ? hn::MulAdd(radii, own(shape.lengths[i]), own(shape.edges[i][2])) : own(shape.edges[i][2]);
      depth = hn::Min(depth, hn::MulAdd(x, own(shape.edges[i][0]), hn::MulAdd(y, own(shape.edges[i][1]), c)));
    }
    return depth;
  }

  HWY_INLINE void cast(std::uint32_t number) {
    const ShadowTree::Leaf& leaf = tree_.leaves[number];
    unsigned triangles = lanes_where(
        [&](std::size_t first) HWY_ATTR { return project(tree_.triangles.leaves[number], leaf.outward, first); });
    // The pairs of a triangle and a packet are found first, so that no branch waits for arithmetic.
    std::array<std::uint64_t, 4> words{};
    for (; triangles != 0; triangles &= triangles - 1) {
      const int triangle = std::countr_zero(triangles);
      const std::uint64_t packets = open_packets_ & lanes_where([&](std::size_t first) HWY_ATTR {
                                      return depth_in_shadow<true>(triangle, lane_count, first) > floats(0);
                                    });
      words[triangle / 4] |= packets << triangle % 4 * 16;
    }
    for (int word = 0; word < 4; ++word) {
      for (std::uint64_t pairs = words[word]; pairs != 0; pairs &= pairs - 1) {
        const int triangle = 4 * word + std::countr_zero(pairs) / 16;
        const int packet = std::countr_zero(pairs) % 16;
        const unsigned shaded = lanes_where(
            [&](std::size_t first) HWY_ATTR { return depth_in_shadow<false>(triangle, packet, first) >= floats(0); });
        if ((leaf.cut_outs >> triangle & 1U) != 0) {
          doubted_[packet] |= shaded;
          continue;
        }
        lit_[packet] &= ~shaded;
        open_packets_ &= ~(static_cast<unsigned>(lit_[packet] == 0) << packet);
      }
    }
  }

  Outlines outlines_;
  alignas(64) Row places_[lane_count + 1][2];  ///< of each packet's points, and then of the packets
  const ShadowTree& tree_;
  const PointCluster& cluster_;
  Frame frame_;
  V3f per_direction_;
  std::array<unsigned, lane_count> lit_;  ///< by packet, a bit for each point
  std::array<unsigned, lane_count> doubted_{};
  unsigned open_packets_ = 0;  ///< those with a point that is still lit
};

HWY_FLATTEN void search_shadows(const ShadowTree& tree, const PointCluster& cluster, const V3f& direction,
                                ClusterLanes& lit, ClusterLanes& doubt) {
  ShadowSearch(tree, cluster, direction).run(lit, doubt);
}

}  // namespace patina::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patina {

HWY_EXPORT(search_shadows);

void cast_shadows(const ShadowTree& tree, const PointCluster& cluster, const V3f& direction, ClusterLanes& lit,
                  ClusterLanes& doubt) {
  HWY_DYNAMIC_DISPATCH(search_shadows)(tree, cluster, direction, lit, doubt);
}

}  // namespace patina
#endif
