#pragma once

#include <Imath/ImathBox.h>

#include "patina/picture/image.h"
#include "patina/shading/appearance.h"
#include "patina/trace/tracer.h"
#include "site_lookup.h"

namespace patina {

/// A point of the mesh. Its normals are unit vectors on the side that the ray came from.
struct MeshPoint {
  V3f position;
  V3f face_normal;
  V3f normal;
  V3f bulge;   ///< from the triangle out to the smooth surface that it stands for
  float side;  ///< 1 outside, -1 inside
  std::size_t part;
  SiteBlend blend;  ///< starts with `no_site` on a part that doesn't age

  bool has_sites() const { return blend.sites[0] != no_site; }
};

/// The mesh, as rays meet it.
class Scene {
 public:
  Scene(const Mesh& mesh, const SurfaceMap& surface, Journal& journal);

  const Tracer& tracer() const { return tracer_; }
  /// Just under the lowest point.
  float ground_height() const { return bounds_.min.y; }

  /// False for most rays that miss the mesh, and much quicker than tracing them.
  bool may_hit(const Ray& ray) const;
  MeshPoint point_at(const Hit& hit, const V3f& direction) const;
  /// A ray that doesn't hit the surface that it leaves, on either side.
  Ray leaving(const MeshPoint& point, const V3f& direction) const;
  /// Of a part that doesn't age, with its colour texture and vertex colours.
  Appearance own_look(const Hit& hit) const;

 private:
  const Mesh& mesh_;
  Tracer tracer_;
  SiteLookup lookup_;
  Imath::Box3f bounds_;
  std::vector<std::optional<Image>> textures_;
};

}  // namespace patina
