#include "probe.h"

#include "blur.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

DistanceField field_for_probe(const Mesh& mesh, float radius_m, std::string_view flag) {
  constexpr float voxels_a_radius = 3;
  constexpr float reach_in_voxels = 5.5F;
  constexpr double bytes_a_surface_voxel = 400;  // both sides of the band, in two grids and their scratch copies
  const float voxel_m = radius_m / voxels_a_radius;
  require_memory(ageing_area(mesh) / voxel_m / voxel_m * bytes_a_surface_voxel,
                 fmt::format("a distance field for a radius of {:.3g} m", radius_m), fmt::format("raise {}", flag));
  return {mesh, voxel_m, reach_in_voxels * voxel_m};
}

}  // namespace

Probe::Probe(Baking& baking, float ball_radius_m, std::string_view flag)
    : radius_m(ball_radius_m),
      field(field_for_probe(baking.mesh, radius_m, flag)),
      room(baking.site_count()),
      buried(room.size()) {
  const Tracer& tracer = baking.tracer();
  parallel_blocks(room.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<V3f> centres(end - begin);
    for (std::size_t site = begin; site < end; ++site) {
      centres[site - begin] = baking.position(site) + baking.normal(site) * radius_m;
    }
    field.measure(centres, std::span(room).subspan(begin, end - begin));
    for (std::size_t site = begin; site < end; ++site) {
      // The field has no sides, so a centre that has passed through a wall would seem free.
      const Hit wall = tracer.intersect({baking.footing(site).origin, baking.normal(site), radius_m});
      const bool is_walled = wall && ages(baking.mesh, wall.triangle);
      room[site] = is_walled ? 0 : room[site] / radius_m;
      buried[site] = is_walled && wall.normal.dot(baking.normal(site)) > 0;
    }
  });
}

std::vector<float> Probe::blur(const Baking& baking, std::span<const float> values, float radii) const {
  return blur_over_surface(baking, values, buried, radii * radius_m);
}

}  // namespace patina
