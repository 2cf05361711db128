// Mean curvature is half the Laplacian of the distance field. That is measured on a ring which floats above the site,
// where an unsigned field is as good as a signed one, and facets have been rounded off.
#include "baking.h"
#include "patina/core/parallel.h"

namespace patina {
namespace {

constexpr int ring_size = 10;

/// Over a ball of radius R, a ring of radius 1 at height 1 is further from the surface than its centre is, by
/// rise = sqrt((R + 1)² + 1) - (R + 1). This is that solved for 1 / R, which also holds in a bowl.
float curvature_of_rise(float rise) {
  const float sharpest = std::sqrt(5.0F) - 2;  // R = 1
  const float bounded = std::clamp(rise, -1.0F, sharpest);
  return 2 * bounded / (1 - bounded * bounded - 2 * bounded);
}

}  // namespace

std::vector<float> bake_curvature(Baking& baking) {
  const auto radius = static_cast<float>(baking.options.curvature_radius.metres(baking.diagonal()));
  const DistanceField& field = baking.distance_field(radius, "--curvature-radius");
  std::array<V3f, ring_size + 1> offsets;
  for (int i = 0; i < ring_size; ++i) {
    const float angle = 2 * pi * static_cast<float>(i) / ring_size;
    offsets[i] = V3f(std::cos(angle), std::sin(angle), 1) * radius;
  }
  offsets.back() = {0, 0, radius};

  std::vector<float> curvature(baking.site_count());
  parallel_blocks(curvature.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<V3f> points;
    points.reserve((end - begin) * offsets.size());
    for (std::size_t site = begin; site < end; ++site) {
      const Frame frame(baking.normal(site));
      for (const V3f& offset : offsets) points.push_back(baking.position(site) + frame.to_world(offset));
    }
    std::vector<float> distances(points.size());
    field.interpolate(points, distances);

    for (std::size_t site = begin; site < end; ++site) {
      const float* ring = &distances[(site - begin) * offsets.size()];
      float mean = 0;
      for (int i = 0; i < ring_size; ++i) mean += ring[i] / (ring_size * radius);
      // In a narrow groove the centre is hemmed in too, and would make the ring seem to rise.
      const float centre = std::max(ring[ring_size] / radius, 0.9F);
      curvature[site] = curvature_of_rise(mean - centre) / radius;
    }
  });
  return curvature;
}

}  // namespace patina
