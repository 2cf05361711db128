#include "facets.h"

#include <tbb/parallel_sort.h>

#include <numeric>

#include "blur.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// How the normals turn about a vertex.
struct Turning {
  float curvature = 0;  ///< mean, in 1/m
  float facet_m = 0;    ///< across a polygon, in the direction that they turn
  float lean = 0;       ///< the sine of the widest angle between its normal and a polygon's

  Turning operator+(const Turning& b) const { return {curvature + b.curvature, facet_m + b.facet_m, lean + b.lean}; }
  Turning operator-(const Turning& b) const { return *this + b * -1; }
  Turning operator*(float b) const { return {curvature * b, facet_m * b, lean * b}; }
};

/// For each vertex, one that stands for all with its place and its normal, as those across a seam have.
std::vector<std::uint32_t> smooth_twins(const Mesh& mesh) {
  const auto key = [&](std::uint32_t vertex) {
    const V3f& p = mesh.positions[vertex];
    const V3f& n = mesh.normals[vertex];
    return std::tie(p.x, p.y, p.z, n.x, n.y, n.z);
  };
  std::vector<std::uint32_t> order(mesh.positions.size());
  std::iota(order.begin(), order.end(), 0);
  tbb::parallel_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return key(a) < key(b); });
  std::vector<std::uint32_t> twins(order.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    twins[order[i]] = i > 0 && key(order[i]) == key(order[i - 1]) ? twins[order[i - 1]] : order[i];
  return twins;
}

std::vector<Turning> turnings(const Mesh& mesh) {
  const std::vector<std::uint32_t> twins = smooth_twins(mesh);
  std::vector<Turning> sums(twins.size());
  std::vector<V2f> weights(twins.size(), V2f(1e-30F));  // of the curvature, and of the facet
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!ages(mesh, t)) continue;
    const Triangle& corners = mesh.triangles[t];
    const V3f area(area_vector(mesh, t));
    const V3f face = area.normalized();
    float flux = 0;  // of the normals out through the sides, which is twice the curvature times the area
    V2f widest(0);   // the greatest turn along a side, and the way that it takes times that
    for (int i = 0; i < 3; ++i) {
      const V3f side = mesh.positions[corners[(i + 1) % 3]] - mesh.positions[corners[i]];
      const V3f turn = mesh.normals[corners[(i + 1) % 3]] - mesh.normals[corners[i]];
      flux += (mesh.normals[corners[i]] + turn / 2).dot(side.cross(face));
      if (turn.length() > widest.x) widest = {turn.length(), std::abs(side.dot(turn))};
    }
    for (const std::uint32_t corner : corners) {
      Turning& sum = sums[twins[corner]];
      sum = {sum.curvature + flux / 2, sum.facet_m + widest.y,
             std::max(sum.lean, face.cross(mesh.normals[corner]).length())};
      weights[twins[corner]] += V2f(area.length(), widest.x);
    }
  }
  std::vector<Turning> means(twins.size());
  parallel_for(means.size(), [&](std::size_t vertex) {
    const Turning& sum = sums[twins[vertex]];
    const V2f& weight = weights[twins[vertex]];
    means[vertex] = {sum.curvature / weight.x, weight.y > 1e-3F ? sum.facet_m / weight.y : 0, sum.lean};
  });
  return means;
}

}  // namespace

void smooth_out_facets(const Baking& baking, const Probe& probe, std::span<float> curvature) {
  const Mesh& mesh = baking.mesh;
  const float radius = probe.radius_m();
  // Normals that are smoothed round a box's corners don't make it round.
  const auto coarseness = [&](const Turning& turning) {
    return smoothstep(0.4F * radius, radius, turning.facet_m) * smoothstep(0.65F, 0.55F, turning.lean);
  };
  const std::vector<Turning> by_vertex = turnings(mesh);
  if (std::ranges::none_of(by_vertex, [&](const Turning& turning) { return coarseness(turning) > 0; })) return;

  // On a smooth surface the mean of the normals about a point is its own, and by an edge it is not.
  const std::vector<float> strays = stray_of_normals(baking, probe.buried(), 2.5F * radius);
  parallel_for(curvature.size(), [&](std::size_t site) {
    const SurfacePoint& point = baking.points[site];
    const Turning turning = interpolate(by_vertex, mesh.triangles[point.triangle], point.weights);
    const float excess = std::abs(curvature[site] - turning.curvature) * radius;
    const float most_of_a_facet = 1.3F * turning.lean + 0.02F;
    const float is_real =
        std::max(smoothstep(0.04F, 0.14F, strays[site]), smoothstep(1, 1.6F, excess / most_of_a_facet));
    curvature[site] = mix(curvature[site], turning.curvature, coarseness(turning) * (1 - is_real));
  });
}

}  // namespace patina
