#include "texels.h"

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

/// A film that shows less than this is lost in an 8-bit texture.
constexpr float faintest_film = 1.0F / 255;

/// The tilted normal, in the frame that a renderer interpolates from the vertices.
V3f tangent_space_normal(const Mesh& mesh, const std::vector<V4f>& tangents, const SurfacePoint& point,
                         const V3f& tilt) {
  const Triangle& triangle = mesh.triangles[point.triangle];
  const V3f normal = interpolate(mesh.normals, triangle, point.weights).normalized();
  const V4f signed_tangent = interpolate(tangents, triangle, point.weights);
  V3f tangent(signed_tangent.x, signed_tangent.y, signed_tangent.z);
  tangent = (tangent - normal * normal.dot(tangent)).normalized();
  const V3f bitangent = normal.cross(tangent) * std::copysign(1.0F, signed_tangent.w);
  return V3f(tilt.dot(tangent), tilt.dot(bitangent), std::max(1 + tilt.dot(normal), 1e-3F)).normalized();
}

std::vector<float> showing_film_indices(const AppearanceMap& look, const SurfaceMap& surface) {
  std::vector<float> indices(look.palettes.size());
  for (std::size_t site = 0; site < look.finishes.size(); ++site) {
    const Finish& finish = look.finishes[site];
    const std::size_t part = surface.parts[site];
    if (finish.film_share >= faintest_film && finish.film_nm >= 1) indices[part] = look.palettes[part].film_index;
  }
  return indices;
}

}  // namespace

TexelMaker::TexelMaker(const SurfaceMap& surface, const Mesh& mesh, const std::vector<V4f>& tangents, Journal& journal)
    : surface_(surface),
      mesh_(mesh),
      tangents_(tangents),
      evaluator_(surface, mesh, journal),
      points_(rasterise(mesh, {surface.layout->tiles}).points) {
  if (points_.size() != surface.site_count()) {
    fail("the surface map doesn't fit its prepared mesh; make it again with patina-preprocess");
  }
}

TexelMap TexelMaker::make(const ThicknessMap& thickness) const {
  const AppearanceMap look = evaluator_.evaluate(thickness);
  const std::vector<V3f> tilts = evaluator_.tilts(thickness);
  const auto exposure = surface_.channels.find("exposure.Y");

  TexelMap map{std::vector<Texel>(surface_.site_count()), showing_film_indices(look, surface_)};
  parallel_for(map.sites.size(), [&](std::size_t site) {
    Texel& texel = map.sites[site];
    texel.finish = look.finishes[site];
    texel.material = metallic_roughness(look.sites[site], texel.finish, look.palettes[surface_.parts[site]]);
    texel.normal = tangent_space_normal(mesh_, tangents_, points_[site], tilts[site]);
    if (exposure != surface_.channels.end()) texel.occlusion = exposure->second[site];
  });
  return map;
}

}  // namespace patina
