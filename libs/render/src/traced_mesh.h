#pragma once

#include <Imath/ImathBox.h>

#include "lanes.h"
#include "patina/shape/ground_stain.h"
#include "patina/shape/worn_mesh.h"
#include "site_groups.h"

namespace patina {

/// As Imath's `normalized`, without its care for tiny vectors, which takes three divisions and a branch.
inline V3f unit(const V3f& vector) {
  return vector * (1 / std::sqrt(vector.length2() + 1e-37F));
}

inline Ray ray_at(const RayPacket& rays, int lane) {
  return {triple_at(rays.origin, lane), triple_at(rays.direction, lane)};
}

/// A point of the mesh. Its normals are unit vectors on the side that the ray came from.
struct MeshPoint {
  V3f position;
  V3f face_normal;
  V3f normal;
  V3f bulge;   ///< from the triangle out to the smooth surface that it stands for
  float side;  ///< 1 outside, -1 inside
  std::uint32_t part;
  std::uint32_t triangle;
  V2f weights;           ///< of its second and third corners
  Site entry = no_site;  ///< in a `ShadingCache`. A part that doesn't age has no groups there

  bool has_entry() const { return entry != no_site; }
};

/// The mesh, as rays meet it.
class TracedMesh {
 public:
  /// As it was new. All that it refers to must outlive it.
  TracedMesh(const Mesh& mesh, const Evaluator& evaluator, const SiteGroups& groups);
  /// With a shape's holes, and in place of its own triangles those of `worn`, if there are any.
  TracedMesh(const TracedMesh& whole, const WornShape& shape, std::optional<WornMesh> worn);

  const Mesh& mesh() const { return mesh_; }
  float detail_scale() const { return static_cast<float>(mesh_.detail_scale); }

  const Tracer& tracer() const { return tracer_; }
  /// Of the model as it was new, so that the ground and the backdrop stand still as it wears.
  const Imath::Box3f& bounds() const { return bounds_; }
  /// Just under the lowest point.
  float ground_height() const { return bounds_.min.y; }
  const GroundStain& stain() const { return stain_; }

  /// Returns those of `lanes` whose rays hit the mesh, and fills in their hits. It sets the rays' reaches.
  LaneSet intersect(RayPacket& rays, LaneSet lanes, Beam beam, std::array<Hit, packet_size>& hits) const;
  LaneSet occluded(RayPacket& rays, LaneSet lanes) const;

  std::uint32_t part_of(const Hit& hit) const {
    return mesh_.triangle_parts[worn_ ? worn_->facets[hit.triangle].triangle : hit.triangle];
  }
  /// With no entry.
  MeshPoint place_of(const Hit& hit, const V3f& direction) const;
  /// The entry of its group of sites.
  Site group_at(const MeshPoint& point) const;
  MeshPoint point_at(const Hit& hit, const V3f& direction) const {
    MeshPoint point = place_of(hit, direction);
    point.entry = group_at(point);
    return point;
  }
  /// Where a ray should start so as not to hit the surface that it leaves, on either side.
  V3f start_of(const MeshPoint& point, const V3f& direction) const;

  SourceSample source_at(const MeshPoint& point) const {
    return evaluator_.source().at(point.triangle, point.weights, 0);
  }
  const SourceMaterial& material_of(std::size_t part) const { return mesh_.materials[mesh_.parts[part].material]; }
  /// Whether some light goes straight through the part.
  bool is_pane(std::size_t part) const {
    return material_of(part).alpha_mode == AlphaMode::blend || material_of(part).transmission > 0;
  }
  bool has_panes() const { return has_panes_; }
  bool glows() const { return glows_; }

 private:
  HoleTest holes_of(const WornShape& shape) const;

  const Mesh& mesh_;
  const Evaluator& evaluator_;
  const SiteGroups& groups_;
  HoleTest cut_outs_;  ///< the source's own
  std::optional<WornMesh> worn_;
  Tracer tracer_;
  Imath::Box3f bounds_;
  Imath::Box3f traced_bounds_;
  GroundStain stain_;
  bool has_panes_ = false;
  bool glows_ = false;
};

}  // namespace patina
