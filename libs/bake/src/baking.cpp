#include "baking.h"

#include "map_table.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "patina/trace/space_order.h"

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
      source(mesh, journal),
      positions_(map.vectors("position")),
      normals_(map.vectors("normal")) {}

[[gnu::flatten]] Baking::Footing Baking::footing(std::size_t site) const {
  const std::uint32_t triangle = points[site].triangle;
  const V3f& face_normal = face_normals_[triangle];
  // A site on its triangle's edge may lie in the wall that meets it there, so step in from the edge as well as up.
  const V3f inward = interpolate(mesh.positions, mesh.triangles[triangle], V2f(1.0F / 3)) - position(site);
  const float inset = std::min(1.0F, 8 * tracer_->clearance() / (std::sqrt(inward.length2()) + tracer_->clearance()));
  return {tracer_->lift(position(site) + inward * inset, face_normal), face_normal};
}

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

const MeshTracer& Baking::tracer() {
  if (tracer_) return *tracer_;
  face_normals_.resize(mesh.triangles.size());
  parallel_for(face_normals_.size(), [&](std::size_t t) { face_normals_[t] = V3f(area_vector(mesh, t).normalized()); });
  tracer_ = std::make_unique<MeshTracer>(mesh);
  return *tracer_;
}

void Baking::trace_sites(const std::function<Ray(std::size_t site)>& ray_of,
                         const std::function<void(std::size_t site, const Ray&, const Hit&)>& visit) {
  const MeshTracer& scene = tracer();
  const std::span<const Site> sites = sites_in_space();
  parallel_blocks(sites.size(), 64 * packet_size, [&](std::size_t begin, std::size_t end) {
    std::array<Ray, packet_size> rays;
    RayPacket packet;
    for (std::size_t first = begin; first < end; first += packet_size) {
      const auto count = static_cast<int>(std::min<std::size_t>(packet_size, end - first));
      packet.reach.fill(-1);
      for (int lane = 0; lane < count; ++lane) packet.set(lane, rays[lane] = ray_of(sites[first + lane]));
      const std::array<Hit, packet_size> hits = scene.intersect(packet, Beam::narrow);
      for (int lane = 0; lane < count; ++lane) visit(sites[first + lane], rays[lane], hits[lane]);
    }
  });
}

const RainEdges& Baking::rain_edges() {
  if (!rain_edges_) rain_edges_.emplace(*this);
  return *rain_edges_;
}

const TextureRelief& Baking::relief() {
  if (!relief_) relief_.emplace(*this);
  return *relief_;
}

std::span<const Site> Baking::sites_in_space() {
  if (sites_in_space_.empty())
    sites_in_space_ = space_order(site_count(), [&](std::size_t site) { return position(site); });
  return sites_in_space_;
}

const ShadowTree* Baking::shadow_tree() {
  if (2 * mesh.triangles.size() > site_count()) return nullptr;
  return shadow_tree_ ? &*shadow_tree_ : &shadow_tree_.emplace(tracer());
}

float Baking::diagonal() {
  if (diagonal_ == 0) diagonal_ = least_diagonal(mesh);
  return diagonal_;
}

float Baking::length_or(const std::optional<PatternLength>& given, float usual_m) {
  return given ? static_cast<float>(given->metres(diagonal())) : usual_m;
}

float Baking::usual_curvature_radius() {
  constexpr double most_radii_squared = 10'000;
  const double finest_m = std::sqrt(ageing_area(mesh) / most_radii_squared);
  return std::min(static_cast<float>(std::max(0.015 / map.header.detail_scale, finest_m)), diagonal() / 100);
}

}  // namespace patina
