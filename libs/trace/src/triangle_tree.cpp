#include "patina/trace/triangle_tree.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/triangle_plane.h"
#include "patina/trace/space_order.h"

namespace patina {
namespace {

[[gnu::always_inline]] inline Lanes dot_of(const LaneVectors& a, const LaneVectors& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

[[gnu::always_inline]] inline Lanes squared_gaps(const TriangleTree::Node& node, const V3f& point) {
  Lanes sum;
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    const Lanes offset = node.centres[axis] - point[axis];
    const Lanes gap = max(max(offset, 0 - offset) - node.half_sizes[axis], 0);
    sum = sum + gap * gap;
  }
  return sum;
}

/// From a point to the nearest of each triangle, which is on its face or on one of its sides. `round_sides` is
/// that side's number plus how far along it the point is, or -1 on the face.
[[gnu::always_inline]] inline LaneVectors ways_to(const TriangleTree::Leaf& leaf, const V3f& point,
                                                  Lanes& round_sides) {
  const LaneVectors& n = leaf.normals;
  LaneVectors way;
  Lanes least2 = unlimited;
  Lanes is_over_face = 1;
  Lanes height;
#pragma GCC unroll 3
  for (int corner = 0; corner < 3; ++corner) {
    const LaneVectors& from = leaf.corners[corner];
    const LaneVectors& to = leaf.corners[(corner + 1) % 3];
    const LaneVectors start{from[0] - point.x, from[1] - point.y, from[2] - point.z};
    const LaneVectors side{to[0] - from[0], to[1] - from[1], to[2] - from[2]};
    const Lanes along = min(max((0 - dot_of(start, side)) / (dot_of(side, side) + 1e-37F), 0), 1);
    const LaneVectors own{start[0] + side[0] * along, start[1] + side[1] * along, start[2] + side[2] * along};
    const Lanes own2 = dot_of(own, own);
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) way[axis] = where_positive(least2 - own2, own[axis], way[axis]);
    round_sides = where_positive(least2 - own2, along + static_cast<float>(corner), round_sides);
    least2 = min(least2, own2);
    const LaneVectors outward{side[1] * n[2] - side[2] * n[1], side[2] * n[0] - side[0] * n[2],
                              side[0] * n[1] - side[1] * n[0]};
    is_over_face = min(is_over_face, dot_of(start, outward));
    height = dot_of(start, n);
  }
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) way[axis] = where_positive(is_over_face, n[axis] * height, way[axis]);
  round_sides = where_positive(is_over_face, -1, round_sides);
  return way;
}

}  // namespace

TriangleTree::TriangleTree(const Mesh& whole)
    : mesh(whole), leaves((mesh.triangles.size() + lane_count - 1) / lane_count) {
  const std::vector<std::uint32_t> order = space_order(mesh.triangles.size(), [&](std::size_t t) {
    return interpolate(mesh.positions, mesh.triangles[t], V2f(1.0F / 3));
  });
  std::vector<Imath::Box3f> boxes(leaves.size());
  const auto fill_lane = [&](std::size_t i) {
    Leaf& leaf = leaves[i / lane_count];
    const std::uint32_t t = leaf.triangles[i % lane_count] = order[std::min(i, order.size() - 1)];
    for (int corner = 0; corner < 3; ++corner) {
      set_lane(leaf.corners[corner], i % lane_count, mesh.positions[mesh.triangles[t][corner]]);
      boxes[i / lane_count].extendBy(mesh.positions[mesh.triangles[t][corner]]);
    }
    if (i < order.size()) set_lane(leaf.normals, i % lane_count, V3f(area_vector(mesh, t).normalized()));
  };
  parallel_for(leaves.size() * lane_count, fill_lane, 256 * lane_count);
  do {
    std::vector<Node>& nodes = levels.emplace_back((boxes.size() + lane_count - 1) / lane_count);
    std::vector<Imath::Box3f> above(nodes.size());
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      const V3f centre = boxes[i].center();
      const V3f rounding = V3f(std::abs(centre.x), std::abs(centre.y), std::abs(centre.z)) * 3e-7F;
      set_lane(nodes[i / lane_count].centres, i % lane_count, centre);
      set_lane(nodes[i / lane_count].half_sizes, i % lane_count, boxes[i].size() * (box_slack / 2) + rounding);
      above[i / lane_count].extendBy(boxes[i]);
    }
    boxes = std::move(above);
  } while (boxes.size() > 1);
}

Hit TriangleTree::nearest(const V3f& point, float reach, const std::function<bool(std::uint32_t)>& counts) const {
  struct Box {
    float gap2;
    std::uint32_t height;  ///< 0 for a leaf
    std::uint32_t number;
  };
  Hit hit;
  V3f way(0);
  float round_sides = 0;
  vectorised([&] {
    std::array<Box, most_levels * lane_count> waiting;
    waiting[0] = {0, static_cast<std::uint32_t>(levels.size()), 0};
    float least2 = square(reach);
    for (std::size_t count = leaves.empty() || !std::isfinite(point.length2()) ? 0 : 1; count > 0;) {
      const auto [gap2, height, number] = waiting[--count];
      if (!(gap2 < least2)) continue;
      if (height > 0) {
        const Lanes gaps2 = squared_gaps(levels[height - 1][number], point);
        const std::size_t first = count;
        std::size_t nearest = count;
        for (std::uint32_t lane = 0; lane < lane_count; ++lane) {
          waiting[count] = {gaps2[lane], height - 1, static_cast<std::uint32_t>(number * lane_count + lane)};
          nearest = gaps2[lane] < std::min(waiting[nearest].gap2, least2) ? count : nearest;
          count += gaps2[lane] < least2 ? 1 : 0;
        }
        if (count > first) std::swap(waiting[nearest], waiting[count - 1]);
        continue;
      }
      const Leaf& leaf = leaves[number];
      Lanes places;
      const LaneVectors ways = ways_to(leaf, point, places);
      for (Lanes distances2 = dot_of(ways, ways); (least2 - distances2).any_positive();) {
        const std::size_t lane = std::ranges::min_element(distances2.values) - distances2.values.begin();
        if (counts(leaf.triangles[lane])) {
          least2 = distances2[lane];
          hit.triangle = leaf.triangles[lane];
          way = lane_of(ways, lane);
          round_sides = places[lane];
        }
        distances2[lane] = unlimited;
      }
    }
  });
  if (!hit) return hit;
  const TrianglePlane plane(mesh, hit.triangle);
  const V2f weights = round_sides >= 0 ? V2f(1 - std::abs(round_sides - 1), 1 - std::abs(round_sides - 2))
                                       : plane.step(point - mesh.positions[mesh.triangles[hit.triangle][0]] + way);
  const float u = saturate(weights.x);
  return {hit.triangle, way.length(), u, std::clamp(weights.y, 0.0F, 1 - u), plane.normal};
}

}  // namespace patina
