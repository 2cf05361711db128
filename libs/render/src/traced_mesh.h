#pragma once

#include <Imath/ImathBox.h>

#include "lanes.h"
#include "patina/picture/image.h"
#include "patina/shading/appearance.h"
#include "site_lookup.h"

namespace patina {

/// As Imath's `normalized`, without its care for tiny vectors, which takes three divisions and a branch.
inline V3f unit(const V3f& vector) {
  return vector * (1 / std::sqrt(vector.length2() + 1e-37F));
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
  V2f weights;      ///< of its second and third corners
  SiteBlend blend;  ///< starts with `no_site` on a part that doesn't age

  bool has_sites() const { return blend.sites[0] != no_site; }
};

/// The mesh, as rays meet it.
class TracedMesh {
 public:
  TracedMesh(const Mesh& mesh, const SurfaceMap& surface, Journal& journal);

  const Tracer& tracer() const { return tracer_; }
  const Imath::Box3f& bounds() const { return bounds_; }
  /// Just under the lowest point.
  float ground_height() const { return bounds_.min.y; }

  /// Returns those of `lanes` whose rays hit the mesh, and fills in their hits. It sets the rays' reaches.
  LaneSet intersect(RayPacket& rays, LaneSet lanes, Beam beam, std::array<Hit, packet_size>& hits) const;
  LaneSet occluded(RayPacket& rays, LaneSet lanes) const;

  MeshPoint point_at(const Hit& hit, const V3f& direction, Detail detail) const;
  /// Where a ray should start so as not to hit the surface that it leaves, on either side.
  V3f start_of(const MeshPoint& point, const V3f& direction) const;
  /// Of a part that doesn't age, with its colour texture and vertex colours.
  Appearance own_look(const MeshPoint& point) const;

 private:
  const Mesh& mesh_;
  Tracer tracer_;
  SiteLookup lookup_;
  Imath::Box3f bounds_;
  std::vector<std::optional<Image>> textures_;
};

}  // namespace patina
