// Mean curvature is half the Laplacian of the distance to the surface. That is measured on a ring about the probe's
// centre, where an unsigned distance is as good as a signed one, and facets have been rounded off.
#include "blur.h"
#include "facets.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

constexpr int ring_size = 6;
constexpr float ring_radius = 1.25F;        // lengths here are in probe radii
constexpr float sharpest_rise = 0.358495F;  // that of R = 1

/// Over a ball of radius R, a ring of radius s at height 1 is further from the surface than its centre is, by
/// rise = sqrt((R + 1)² + s²) - (R + 1). This is that solved for 1 / R, which also holds in a bowl.
float curvature_of_rise(float rise) {
  const float bounded = std::clamp(rise, -ring_radius, sharpest_rise);
  return 2 * bounded / (square(ring_radius) - bounded * bounded - 2 * bounded);
}

/// `ring` and `room` are distances from the surface, in radii.
float rise_of_ring(float ring, float room) {
  // In a tight groove the centre is hemmed in too, and the ring passes through the walls, and both would make it seem
  // to rise. There the lack of room decides.
  constexpr float roomy = 0.95F;
  const float rise = ring - std::max(room, roomy);
  return room < roomy ? std::min(rise, mix(-ring_radius, sharpest_rise, room / roomy)) : rise;
}

}  // namespace

std::vector<float> bake_curvature(Baking& baking) {
  const float radius = baking.curvature_radius();
  const Probe probe(baking, radius, ProbeFeels::model);
  baking.map.header.curvature_radius_m = radius;
  std::array<V3f, ring_size> offsets;
  for (int i = 0; i < ring_size; ++i) {
    const float angle = 2 * pi * static_cast<float>(i) / ring_size;
    offsets[i] = V3f(ring_radius * std::cos(angle), ring_radius * std::sin(angle), 1);
  }
  const auto rise_at = [&](Site site, int parity) {
    const Frame frame(baking.normal(site));
    float ring = 0;
    for (int i = parity; i < ring_size; i += 2)
      ring += probe.distance(site, frame.to_world(offsets[i])) * 2 / ring_size;
    return rise_of_ring(ring, probe.room(site));
  };

  std::vector<float> curvature = blur_over_surface(baking, rise_at, probe.buried(), radius);
  parallel_for(curvature.size(), [&](std::size_t site) {
    curvature[site] = curvature_of_rise(probe.buried()[site] != 0 ? -ring_radius : curvature[site]) / radius;
  });
  smooth_out_facets(baking, probe, curvature);
  const std::vector<float>& edges = baking.relief().edge;
  parallel_for(edges.size(), [&](std::size_t site) {
    // The mesh's edge and a bevel that is baked on it are one edge.
    const float own = curvature[site] * radius;
    curvature[site] =
        (own * edges[site] > 0 ? std::copysign(std::hypot(own, edges[site]), own) : own + edges[site]) / radius;
  });
  return curvature;
}

}  // namespace patina
