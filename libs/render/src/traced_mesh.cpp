#include "traced_mesh.h"

#include "patina/mesh/measures.h"
#include "ray_setup.h"

namespace patina {
namespace {

/// Fewer rays than this are quicker one by one.
constexpr int least_packet = 4;

/// The point projected onto the tangent planes of those corners that it lies under (Hanika 2021).
V3f bulge_at(const Mesh& mesh, const Triangle& triangle, const V2f& weights, const V3f& position, float side) {
  const V3f shares(1 - weights.x - weights.y, weights.x, weights.y);
  V3f bulge(0);
  for (int corner = 0; corner < 3; ++corner) {
    const V3f normal = mesh.normals[triangle[corner]] * side;
    bulge += normal * (shares[corner] * std::max((mesh.positions[triangle[corner]] - position).dot(normal), 0.0F));
  }
  return bulge;
}

Imath::Box3f bounds_round(std::span<const V3f> positions, float clearance) {
  Imath::Box3f bounds;
  for (const V3f& position : positions) bounds.extendBy(position);
  return {bounds.min - V3f(4 * clearance), bounds.max + V3f(4 * clearance)};
}

}  // namespace

TracedMesh::TracedMesh(const Mesh& mesh, const Evaluator& evaluator, const SiteGroups& groups)
    : mesh_(mesh),
      evaluator_(evaluator),
      groups_(groups),
      cut_outs_(cut_outs_of(mesh)),
      tracer_(mesh.positions, mesh.triangles, clearance_of(mesh), cut_outs_),
      bounds_(bounds_round(mesh.positions, tracer_.clearance())),
      traced_bounds_(bounds_) {
  for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
    has_panes_ = has_panes_ || is_pane(part);
    glows_ = glows_ || material_of(part).emission != V3f(0);
  }
}

TracedMesh::TracedMesh(const TracedMesh& whole, const WornShape& shape, std::optional<WornMesh> worn)
    : mesh_(whole.mesh_),
      evaluator_(whole.evaluator_),
      groups_(whole.groups_),
      cut_outs_(whole.cut_outs_),
      worn_(std::move(worn)),
      tracer_(worn_ ? worn_->positions : mesh_.positions, worn_ ? worn_->triangles : mesh_.triangles,
              whole.tracer_.clearance(), holes_of(shape)),
      bounds_(whole.bounds_),
      traced_bounds_(worn_ ? bounds_round(worn_->positions, tracer_.clearance()) : bounds_),
      stain_(shape),
      has_panes_(whole.has_panes_),
      glows_(whole.glows_) {}

HoleTest TracedMesh::holes_of(const WornShape& shape) const {
  if (!cut_outs_ && !shape.has_holes()) return {};
  return [this, &shape](std::uint32_t traced, const V2f& own) {
    const Facet facet = worn_ ? worn_->facets[traced] : Facet{traced};
    if (facet.has_fallen) return false;
    const V2f weights = facet.weights(own);
    return (facet.may_be_holed && shape.is_hole(facet.triangle, weights)) ||
           (cut_outs_ && cut_outs_(facet.triangle, weights));
  };
}

LaneSet TracedMesh::intersect(RayPacket& rays, LaneSet lanes, Beam beam, std::array<Hit, packet_size>& hits) const {
  const LaneSet close = keep_rays_through(traced_bounds_, lanes, rays);
  const bool are_few = std::popcount(close) < least_packet;
  if (!are_few) hits = tracer_.intersect(rays, beam);
  LaneSet found = 0;
  for_each_lane(close, [&](int lane) {
    if (are_few) hits[lane] = tracer_.intersect(ray_at(rays, lane));
    found |= static_cast<LaneSet>(static_cast<bool>(hits[lane])) << lane;
  });
  return found;
}

LaneSet TracedMesh::occluded(RayPacket& rays, LaneSet lanes) const {
  const LaneSet close = keep_rays_through(traced_bounds_, lanes, rays);
  if (std::popcount(close) >= least_packet) return tracer_.occluded(rays);
  LaneSet blocked = 0;
  for_each_lane(close,
                [&](int lane) { blocked |= static_cast<LaneSet>(tracer_.occluded(ray_at(rays, lane))) << lane; });
  return blocked;
}

[[gnu::flatten]] MeshPoint TracedMesh::place_of(const Hit& hit, const V3f& direction) const {
  MeshPoint point;
  const V2f own(hit.u, hit.v);
  point.triangle = worn_ ? worn_->facets[hit.triangle].triangle : hit.triangle;
  point.weights = worn_ ? worn_->facets[hit.triangle].weights(own) : own;
  const Triangle& triangle = mesh_.triangles[point.triangle];
  const V2f& weights = point.weights;
  point.position = interpolate(mesh_.positions, triangle, weights);
  point.side = hit.normal.dot(direction) > 0 ? -1 : 1;
  point.face_normal = hit.normal.normalized() * point.side;
  V3f normal = interpolate(mesh_.normals, triangle, weights);
  point.bulge = bulge_at(mesh_, triangle, weights, point.position, point.side);
  if (worn_) {
    const V4f worn = interpolate(worn_->normals, worn_->triangles[hit.triangle], own);
    normal = mix(normal, V3f(worn.x, worn.y, worn.z), worn.w);
    point.bulge *= 1 - worn.w;
    if (!worn_->turns.empty()) {
      const auto& [a, b, c] = worn_->triangles[hit.triangle];
      const std::vector<Imath::M33f>& turns = worn_->turns;
      normal = normal * turns[a] * (1 - own.x - own.y) + normal * turns[b] * own.x + normal * turns[c] * own.y;
      point.bulge = unit(normal) * (point.side * point.bulge.length());
    }
    point.position = interpolate(worn_->positions, worn_->triangles[hit.triangle], own);
  }
  point.normal = unit(normal) * point.side;
  if (point.normal.dot(point.face_normal) <= 0) point.normal = point.face_normal;
  point.part = mesh_.triangle_parts[point.triangle];
  return point;
}

Site TracedMesh::group_at(const MeshPoint& point) const {
  if (mesh_.parts[point.part].occluder) return no_site;
  const Site site = evaluator_.lookup().nearest(
      mesh_.triangle_tiles[point.triangle], interpolate(mesh_.map_uvs, mesh_.triangles[point.triangle], point.weights));
  return site == no_site ? no_site : groups_.of_sites[site];
}

V3f TracedMesh::start_of(const MeshPoint& point, const V3f& direction) const {
  const float rise = point.face_normal.dot(direction);
  if (rise < 0 && point.normal.dot(direction) < 0) return tracer_.lift(point.position, -point.face_normal);
  // Only a grazing ray needs to start from the smooth surface; a steep one would lose the shadows of nearby things.
  return tracer_.lift(point.position + point.bulge * smoothstep(0.6F, 0.2F, rise), point.face_normal);
}

}  // namespace patina
