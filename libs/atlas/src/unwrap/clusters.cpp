// Faces are merged from the bottom up, as in Garland, Willmott and Heckbert (2001), "Hierarchical face clustering on
// polygonal surfaces", but many pairs a pass in place of a priority queue. Noise on a scan is swallowed on the way.
#include "unwrap/clusters.h"

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"

namespace patina {
namespace {

constexpr double planar_flatness = 0.9995;
constexpr double bend_weight = 4;
constexpr double most_raggedness = 50;  // perimeter² / area; a square has 16
constexpr double strip_raggedness = 30;
constexpr double least_fold_cosine = 0.4;  // between the faces along a border, on average
// Of the greatest area. A speck, such as the flank of a leaf in relief, would waste more in gutters than it would lose
// by distortion, so it may be merged over any fold and into a less flat chart.
constexpr double speck_share = 0.01;
constexpr double least_speck_cosine = -0.5;
constexpr int smoothing_passes = 3;

struct Cluster {
  V3d facing;  ///< the sum of its area vectors
  double area;
  double perimeter;
};

struct Border {
  std::uint32_t a;
  std::uint32_t b;
  float length;
  float smooth_length;  ///< each edge counts by the cosine of its fold
  float cost;
};

struct MergeLimits {
  double least_flatness;
  double most_area;
};

Cluster merged(const Cluster& a, const Cluster& b, const Border& border) {
  return {a.facing + b.facing, a.area + b.area, a.perimeter + b.perimeter - 2 * border.length};
}

/// Infinite if the two must stay apart.
float merge_cost(const Cluster& a, const Cluster& b, const Border& border, const MergeLimits& limits) {
  const Cluster both = merged(a, b, border);
  const double smaller = std::min(a.area, b.area);
  const double bend = (a.facing.length() + b.facing.length() - both.facing.length()) / smaller;
  const double flatness = both.facing.length() / both.area;
  const auto raggedness = [](const Cluster& c) { return c.perimeter * c.perimeter / c.area; };
  const bool is_planar = flatness > planar_flatness && bend < 0.01;
  const bool is_speck = smaller < speck_share * limits.most_area;
  const double larger_raggedness = raggedness(a.area > b.area ? a : b);
  // A strip may grow past the limit while that makes it squarer.
  const bool has_room = both.area <= limits.most_area ||
                        (larger_raggedness > strip_raggedness && raggedness(both) < 0.8 * larger_raggedness);
  const double cosine = a.facing.dot(b.facing) / std::sqrt(a.facing.length2() * b.facing.length2());
  const bool would_lie_flat =
      is_speck ? flatness >= limits.least_flatness * limits.least_flatness && cosine > least_speck_cosine
               : flatness >= limits.least_flatness && cosine > 0 && has_room &&
                     border.smooth_length >= least_fold_cosine * border.length;
  const bool is_allowed = would_lie_flat && raggedness(both) <= std::max(most_raggedness, larger_raggedness);
  if (!is_planar && !is_allowed) return INFINITY;
  return static_cast<float>(bend_weight * bend - border.length / std::min(a.perimeter, b.perimeter) * 2);
}

/// Renames the borders' clusters as they are now, and makes one border of those between the same two.
void gather_borders(std::vector<Border>& borders, DisjointSets& sets) {
  for (Border& border : borders) std::tie(border.a, border.b) = std::minmax({sets.find(border.a), sets.find(border.b)});
  std::erase_if(borders, [](const Border& border) { return border.a == border.b; });
  std::stable_sort(borders.begin(), borders.end(),
                   [](const Border& x, const Border& y) { return std::pair(x.a, x.b) < std::pair(y.a, y.b); });
  std::size_t count = 0;
  for (const Border& border : borders) {
    if (count > 0 && borders[count - 1].a == border.a && borders[count - 1].b == border.b) {
      borders[count - 1].length += border.length;
      borders[count - 1].smooth_length += border.smooth_length;
    } else {
      borders[count++] = border;
    }
  }
  borders.resize(count);
}

/// Tries the cheapest of the borders, and returns whether any could be merged. A cluster that has changed in this pass
/// takes on only much smaller ones, so that all grow at a like rate.
bool merge_pass(std::vector<Border>& borders, std::vector<Cluster>& clusters, DisjointSets& sets,
                const MergeLimits& limits) {
  parallel_for(borders.size(), [&](std::size_t i) {
    borders[i].cost = merge_cost(clusters[borders[i].a], clusters[borders[i].b], borders[i], limits);
  });
  std::vector<std::pair<float, std::uint32_t>> order;
  for (std::uint32_t i = 0; i < borders.size(); ++i) {
    if (std::isfinite(borders[i].cost)) order.emplace_back(borders[i].cost, i);
  }
  if (order.empty()) return false;
  const auto last = order.begin() + std::ssize(order) / 3;
  std::nth_element(order.begin(), last, order.end());
  std::sort(order.begin(), last);

  std::vector<bool> changed(clusters.size());
  for (auto entry = order.begin(); entry <= last; ++entry) {
    const Border& border = borders[entry->second];
    std::uint32_t small = sets.find(border.a);
    std::uint32_t large = sets.find(border.b);
    if (clusters[small].area > clusters[large].area) std::swap(small, large);
    if (small == large || changed[small]) continue;
    if (changed[large] && (clusters[small].area > clusters[large].area / 8 ||
                           !std::isfinite(merge_cost(clusters[small], clusters[large], border, limits)))) {
      continue;
    }
    sets.unite(small, large);
    clusters[std::min(small, large)] = merged(clusters[small], clusters[large], border);
    changed[std::min(small, large)] = true;
  }
  return true;
}

/// A face that juts into another cluster goes over to it, which files the teeth off the borders.
void smooth_borders(const Mesh& mesh, const Patch& patch, const std::vector<Cluster>& clusters,
                    std::vector<std::uint32_t>& labels) {
  for (std::uint32_t face = 0; face < labels.size(); ++face) {
    for (std::uint32_t edge = 3 * face; edge < 3 * face + 3; ++edge) {
      const std::uint32_t first = patch.opposites[edge];
      const std::uint32_t second = patch.opposites[next_corner(edge)];
      if (first == no_edge || second == no_edge) continue;
      const std::uint32_t label = labels[first / 3];
      if (label == labels[face] || label != labels[second / 3]) continue;
      const V3d normal = area_vector(mesh, patch.triangles[face]).normalized();
      const auto agreement = [&](std::uint32_t cluster) { return normal.dot(clusters[cluster].facing.normalized()); };
      if (agreement(label) > std::max(0.3, agreement(labels[face]) - 0.4)) labels[face] = label;
    }
  }
}

}  // namespace

std::vector<std::uint32_t> cluster_faces(const Mesh& mesh, const Patch& patch, double least_flatness,
                                         double most_area) {
  std::vector<Cluster> clusters;
  std::vector<Border> borders;
  for (std::uint32_t face = 0; face < patch.triangles.size(); ++face) {
    const V3d facing = area_vector(mesh, patch.triangles[face]);
    Cluster& cluster = clusters.emplace_back(Cluster{facing, facing.length(), 0});
    const Triangle& triangle = mesh.triangles[patch.triangles[face]];
    for (int k = 0; k < 3; ++k) {
      const float length = (mesh.positions[triangle[(k + 1) % 3]] - mesh.positions[triangle[k]]).length();
      cluster.perimeter += length;
      const std::uint32_t other = patch.opposites[3 * face + k] / 3;
      if (other >= face) continue;
      const auto cosine =
          static_cast<float>(facing.dot(clusters[other].facing) / (cluster.area * clusters[other].area));
      borders.push_back({other, face, length, length * cosine, 0});
    }
  }

  DisjointSets sets(clusters.size());
  while (merge_pass(borders, clusters, sets, {least_flatness, most_area})) gather_borders(borders, sets);
  std::vector<std::uint32_t> labels = std::move(sets).labels();
  for (int pass = 0; pass < smoothing_passes; ++pass) smooth_borders(mesh, patch, clusters, labels);
  return labels;
}

}  // namespace patina
