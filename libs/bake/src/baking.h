#pragma once

#include "patina/bake/bake.h"
#include "patina/texturing/source_materials.h"
#include "patina/trace/triangle_tree.h"
#include "rain_edges.h"
#include "shadow_tree.h"
#include "texture_relief.h"

namespace patina {

/// One bake under way: its inputs, and what the maps share, which is made when it is first asked for. No two threads
/// may be the first to ask for the same thing.
class Baking {
 public:
  Baking(const Mesh& mesh, Raster& raster, const BakeOptions& options, Journal& journal);

  const Mesh& mesh;
  const BakeOptions& options;
  const std::vector<SurfacePoint>& points;
  SurfaceMap& map;
  Journal& journal;
  const SourceMaterials source;

  std::size_t site_count() const { return map.site_count(); }
  V3f position(std::size_t site) const { return vector_at(positions_, site); }
  V3f normal(std::size_t site) const { return vector_at(normals_, site); }
  V3f centre() const { return V3f((map.header.bounds_min + map.header.bounds_max) / 2); }
  struct Footing {
    V3f origin;  ///< for rays that leave the site
    V3f face_normal;
  };
  /// Only once `tracer` has been called.
  Footing footing(std::size_t site) const;
  /// The level unit vector towards a bearing.
  V3f towards(double bearing_degrees) const;

  /// Another map's values, which are baked now if they have not been.
  const std::vector<float>& baked(std::string_view name);
  const MeshTracer& tracer();
  /// Traces a ray for each site, in parallel. It is quick if those of neighbours are alike.
  void trace_sites(const std::function<Ray(std::size_t site)>& ray_of,
                   const std::function<void(std::size_t site, const Ray&, const Hit&)>& visit);
  const RainEdges& rain_edges();
  const TextureRelief& relief();
  /// In `space_order`.
  std::span<const Site> sites_in_space();
  /// Null if the mesh is so fine that rays are quicker.
  const ShadowTree* shadow_tree();
  /// The diagonal of the model's bounds, when it is turned about up so as to make that least.
  float diagonal();
  /// The size that the user gave, if they did.
  float length_or(const std::optional<PatternLength>& given, float usual_m);
  /// Of the ball that feels for edges: a finger's, as far as a bake of a usual cost can hold that.
  float usual_curvature_radius();
  float curvature_radius() { return length_or(options.curvature_radius, usual_curvature_radius()); }

 private:
  SiteVectors positions_;
  SiteVectors normals_;
  std::unique_ptr<MeshTracer> tracer_;
  std::vector<V3f> face_normals_;
  std::optional<RainEdges> rain_edges_;
  std::optional<TextureRelief> relief_;
  std::vector<Site> sites_in_space_;
  std::optional<ShadowTree> shadow_tree_;
  float diagonal_ = 0;
};

}  // namespace patina
