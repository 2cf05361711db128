#include "baking.h"

#include "map_table.h"
#include "patina/core/memory.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

float least_diagonal(const Mesh& mesh) {
  std::vector<bool> is_taken(mesh.positions.size());
  std::vector<V3f> corners;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (!ages(mesh, t)) continue;
    for (const std::uint32_t vertex : mesh.triangles[t]) {
      if (!is_taken[vertex]) corners.push_back(mesh.positions[vertex]);
      is_taken[vertex] = true;
    }
  }
  std::array<float, 90> diagonals{};
  const auto measure = [&](std::size_t degrees) {
    const float c = std::cos(radians(static_cast<double>(degrees)));
    const float s = std::sin(radians(static_cast<double>(degrees)));
    Imath::Box3f bounds;
    for (const V3f& p : corners) bounds.extendBy(V3f(c * p.x + s * p.z, p.y, c * p.z - s * p.x));
    diagonals[degrees] = bounds.size().length();
  };
  parallel_for(diagonals.size(), measure, 1);
  return std::ranges::min(diagonals);
}

}  // namespace

Baking::Baking(const Mesh& baked_mesh, Raster& raster, const BakeOptions& bake_options, Journal& bake_journal)
    : mesh(baked_mesh),
      options(bake_options),
      points(raster.points),
      map(raster.map),
      journal(bake_journal),
      positions_(map.vectors("position")),
      normals_(map.vectors("normal")) {}

V3f Baking::towards(double bearing_degrees) const {
  const float angle = radians(bearing_degrees + options.north);
  return {std::sin(angle), 0, -std::cos(angle)};
}

const std::vector<float>& Baking::baked(std::string_view name) {
  const std::string channel = fmt::format("{}.Y", name);
  if (!map.channels.contains(channel)) {
    map.channels[channel] = std::ranges::find(map_table(), name, &BakedMap::name)->bake(*this);
  }
  return map.channels[channel];
}

const Tracer& Baking::tracer() {
  if (!tracer_) tracer_ = std::make_unique<Tracer>(mesh);
  return *tracer_;
}

const SiteGraph& Baking::graph() {
  if (!graph_) graph_ = build_site_graph(map);
  return *graph_;
}

float Baking::diagonal() {
  if (diagonal_ == 0) diagonal_ = least_diagonal(mesh);
  return diagonal_;
}

const DistanceField& Baking::distance_field(float radius_m, std::string_view flag) {
  if (field_ && radius_m == field_radius_m_) return *field_;
  constexpr float voxels_a_radius = 3;
  constexpr float reach_in_voxels = 5.5F;
  constexpr double bytes_a_surface_voxel = 400;  // both sides of the band, in two grids and their scratch copies
  const float voxel_m = radius_m / voxels_a_radius;
  require_memory(ageing_area(mesh) / voxel_m / voxel_m * bytes_a_surface_voxel,
                 fmt::format("a distance field for a radius of {:.3g} m", radius_m), fmt::format("raise {}", flag));
  field_.reset();
  field_ = std::make_unique<DistanceField>(mesh, voxel_m, reach_in_voxels * voxel_m);
  field_radius_m_ = radius_m;
  return *field_;
}

}  // namespace patina
