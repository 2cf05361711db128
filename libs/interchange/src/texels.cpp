#include "texels.h"

#include "clear_film.h"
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

std::vector<float> showing_film_indices(const std::vector<Texel>& texels, const AppearanceMap& look,
                                        const SurfaceMap& surface) {
  std::vector<float> indices(look.palettes.size());
  for (std::size_t site = 0; site < texels.size(); ++site) {
    const std::size_t part = surface.parts[site];
    if (texels[site].film_weight >= faintest_film) indices[part] = look.palettes[part].film_index;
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

  TexelMap map{std::vector<Texel>(surface_.site_count()), {}};
  parallel_for(map.sites.size(), [&](std::size_t site) {
    Texel& texel = map.sites[site];
    const Finish& finish = look.finishes[site];
    const Palette& palette = look.palettes[surface_.parts[site]];
    texel.material = metallic_roughness(look.sites[site], finish, palette);
    texel.height_um = finish.height_um;
    texel.film_nm = finish.film_nm;
    texel.film_weight = clear_film_weight(texel.material, finish, palette.film_index);
    texel.normal = tangent_space_normal(mesh_, tangents_, points_[site], tilts[site]);
    if (exposure != surface_.channels.end()) texel.occlusion = exposure->second[site];
  });
  map.film_indices = showing_film_indices(map.sites, look, surface_);
  return map;
}

}  // namespace patina
