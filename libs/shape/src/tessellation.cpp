// Whether an edge is halved depends on its two ends alone, which both its triangles share, so no crack opens.
#include <numeric>

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/shape/worn_mesh.h"

namespace patina {
namespace {

/// The last halvings are left out where the camera can't see.
constexpr int fine_doublings = 2;

/// A place where triangles meet, whatever their UVs and normals.
struct Knot {
  V3f position;
  V3f normal{0};  ///< the sum of theirs
  SurfacePatch patch{};
  bool is_seen = true;
};

/// Some facet's side, from the corner of that number to the next.
struct Side {
  std::uint64_t knots;
  std::uint32_t facet;
  std::uint32_t corner;
};

class Tessellator {
 public:
  Tessellator(const Mesh& mesh, const ViewDetail& detail) : mesh_(mesh), detail_(detail) {
    std::vector<std::uint32_t> knots_of_vertices(mesh.positions.size());
    std::vector<std::uint32_t> order(mesh.positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t vertex) {
      const V3f& at = mesh.positions[vertex];
      return std::tuple(at.x, at.y, at.z, vertex);
    });
    for (const std::uint32_t vertex : order) {
      if (knots_.empty() || knots_.back().position != mesh.positions[vertex])
        knots_.push_back({mesh.positions[vertex]});
      knots_of_vertices[vertex] = knots_.size() - 1;
    }
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      if (!ages(mesh, t)) continue;
      const Facet& facet = facets_.emplace_back(Facet{t});
      Triangle& corners = corners_.emplace_back();
      for (int k = 0; k < 3; ++k) touch(corners[k] = knots_of_vertices[mesh.triangles[t][k]], t, facet.corners[k]);
    }
  }

  /// The longest edges go first, which keeps the facets in good shape.
  void refine(std::size_t most_added) {
    const std::size_t most = facets_.size() + most_added;
    for (int doublings = 16; doublings >= 0; --doublings) {
      if (doublings == fine_doublings && detail_.is_hidden) find_seen();
      halve_edges(std::ldexp(Tessellation::longest_edge_pixels, doublings), most);
    }
  }

  Tessellation finish() && {
    std::vector<float> spans_m(knots_.size());
    for (const Triangle& corners : corners_) {
      for (int k = 0; k < 3; ++k) {
        const float side_m = (knots_[corners[k]].position - knots_[corners[(k + 1) % 3]].position).length();
        spans_m[corners[k]] = std::max(spans_m[corners[k]], side_m);
      }
    }
    Tessellation made{{{}, {}, std::move(corners_), std::move(facets_)}, {}};
    WornMesh& fine = made.mesh;
    for (std::size_t i = 0; i < knots_.size(); ++i) {
      const Knot& knot = knots_[i];
      const V3f normal = knot.normal.normalized();
      const float wanted_m = Tessellation::longest_edge_pixels * detail_.pixel_m(knot.position, 0);
      fine.positions.push_back(knot.position);
      fine.normals.emplace_back(normal.x, normal.y, normal.z, 0);
      made.patches.push_back(knot.patch);
      if (spans_m[i] > 0) made.patches.back().footprint_m = 0.6F * (std::isinf(wanted_m) ? spans_m[i] : wanted_m);
    }
    for (std::uint32_t t = 0; t < mesh_.triangles.size(); ++t) {
      if (ages(mesh_, t)) continue;
      const std::uint32_t first = fine.positions.size();
      for (const std::uint32_t vertex : mesh_.triangles[t]) fine.positions.push_back(mesh_.positions[vertex]);
      fine.triangles.push_back({first, first + 1, first + 2});
      fine.facets.push_back({t});
    }
    fine.normals.resize(fine.positions.size(), V4f(0));
    made.patches.resize(fine.positions.size());
    return made;
  }

 private:
  void touch(std::uint32_t index, std::uint32_t triangle, const V2f& weights) {
    Knot& knot = knots_[index];
    knot.normal += interpolate(mesh_.normals, mesh_.triangles[triangle], weights);
    knot.patch = {triangle, weights};
  }

  void find_seen() {
    parallel_for(knots_.size(), [&](std::size_t index) {
      Knot& knot = knots_[index];
      const float slack_m =
          std::ldexp(Tessellation::longest_edge_pixels, fine_doublings + 1) * detail_.pixel_m(knot.position, 0);
      knot.is_seen = std::isinf(slack_m) || !detail_.is_hidden(knot.position, slack_m);
    });
  }

  bool is_too_long(const Knot& a, const Knot& b, float pixels) const {
    const float length = (a.position - b.position).length();
    if (length * Tessellation::longest_edge_pixels > pixels * detail_.longest_edge_m) return true;
    return (a.is_seen || b.is_seen) && length > pixels * detail_.pixel_m((a.position + b.position) / 2, length);
  }

  /// Does nothing if that would give more than `most` facets.
  void halve_edges(float pixels, std::size_t most) {
    std::vector<Triangle> middles(facets_.size());
    parallel_for(facets_.size(), [&](std::size_t facet) {
      for (int k = 0; k < 3; ++k) {
        const auto [a, b] = std::minmax(corners_[facet][k], corners_[facet][(k + 1) % 3]);
        middles[facet][k] = is_too_long(knots_[a], knots_[b], pixels) ? 1 : 0;
      }
    });
    std::vector<Side> sides;
    for (std::uint32_t facet = 0; facet < facets_.size(); ++facet) {
      for (std::uint32_t k = 0; k < 3; ++k) {
        const auto [a, b] = std::minmax(corners_[facet][k], corners_[facet][(k + 1) % 3]);
        if (middles[facet][k] != 0) sides.push_back({std::uint64_t{a} << 32 | b, facet, k});
      }
    }
    if (facets_.size() + sides.size() > most) return;
    std::ranges::sort(sides, {}, [](const Side& side) { return std::tuple(side.knots, side.facet, side.corner); });
    for (std::size_t i = 0; i < sides.size(); ++i) {
      const auto [ends, facet, k] = sides[i];
      if (i == 0 || sides[i - 1].knots != ends)
        knots_.push_back({(knots_[ends >> 32].position + knots_[ends & 0xffff'ffffU].position) / 2});
      middles[facet][k] = knots_.size() - 1;
      touch(middles[facet][k], facets_[facet].triangle,
            (facets_[facet].corners[k] + facets_[facet].corners[(k + 1) % 3]) / 2);
    }
    for (std::size_t facet = 0; facet < middles.size(); ++facet) split(facet, middles[facet]);
  }

  /// At the middles of its sides, which are 0 where there is none, from the longest on.
  void split(std::size_t facet, const Triangle& middles) {
    int side = -1;
    float longest = -1;
    for (int k = 0; k < 3; ++k) {
      const float length =
          (knots_[corners_[facet][k]].position - knots_[corners_[facet][(k + 1) % 3]].position).length2();
      if (middles[k] == 0 || length <= longest) continue;
      side = k;
      longest = length;
    }
    if (side < 0) return;
    const int next = (side + 1) % 3;
    const int last = (side + 2) % 3;
    const std::size_t other = facets_.size();
    facets_.push_back(facets_[facet]);
    corners_.push_back(corners_[facet]);
    facets_[facet].corners[next] = facets_[other].corners[side] =
        (facets_[facet].corners[side] + facets_[facet].corners[next]) / 2;
    corners_[facet][next] = corners_[other][side] = middles[side];
    for (const auto& [half, kept] : {std::pair(facet, last), std::pair(other, next)}) {
      Triangle rest{};
      rest[kept] = middles[kept];
      split(half, rest);
    }
  }

  const Mesh& mesh_;
  const ViewDetail& detail_;
  std::vector<Knot> knots_;
  std::vector<Facet> facets_;
  std::vector<Triangle> corners_;  ///< of the facets, as knots
};

}  // namespace

Tessellation tessellate(const Mesh& mesh, const ViewDetail& detail, std::size_t most_added) {
  Tessellator tessellator(mesh, detail);
  tessellator.refine(most_added);
  return std::move(tessellator).finish();
}

}  // namespace patina
