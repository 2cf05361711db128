#include "texels.h"

#include "clear_film.h"
#include "opacity.h"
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

std::array<Fraction, 3> fractions(const V3f& values) {
  return {values.x, values.y, values.z};
}

std::vector<float> showing_film_indices(const std::vector<Texel>& texels, const std::vector<Palette>& palettes,
                                        const SurfaceMap& surface) {
  std::vector<float> indices(palettes.size());
  for (std::size_t site = 0; site < texels.size(); ++site) {
    const std::size_t part = surface.parts[site];
    if (texels[site].film_weight >= faintest_film) indices[part] = palettes[part].film_index;
  }
  return indices;
}

}  // namespace

TexelMaker::TexelMaker(const SurfaceMap& surface, const Mesh& mesh, const std::vector<V4f>& tangents, Journal& journal)
    : surface_(surface),
      mesh_(mesh),
      tangents_(tangents),
      evaluator_(surface, mesh, journal),
      points_(site_points(mesh, {surface.layout->tiles})),
      opacities_(own_opacities(surface, mesh, journal)) {
  if (points_.size() != surface.site_count()) {
    fail("the surface map doesn't fit its prepared mesh; make it again with patina-preprocess");
  }
}

void TexelMaker::fill_normals(const ThicknessMap& thickness, std::vector<Texel>& texels) const {
  const std::vector<V3f> tilts = evaluator_.tilts(thickness);
  parallel_for(texels.size(), [&](std::size_t site) {
    const V3f normal = tangent_space_normal(mesh_, tangents_, points_[site], tilts[site]);
    texels[site].normal = fractions(normal * 0.5F + V3f(0.5F));
  });
}

TexelMap TexelMaker::make(const ThicknessMap& thickness) const {
  TexelMap map{std::vector<Texel>(surface_.site_count()), {}};
  fill_normals(thickness, map.sites);
  const auto exposure = surface_.channels.find("exposure.Y");
  const auto reduce = [&](std::size_t site, const Shade& shade, const Palette& palette) {
    const MetallicRoughness material = metallic_roughness(shade.appearance, shade.finish, palette);
    Texel& texel = map.sites[site];
    texel.height_um = shade.finish.height_um;
    texel.base_colour = fractions(material.base_colour);
    texel.roughness = material.roughness;
    texel.metalness = material.metalness;
    texel.specular = material.specular;
    texel.film_weight = clear_film_weight(material, shade.finish, palette.film_index);
    texel.film_um = shade.finish.film_nm / 1000;
    if (exposure != surface_.channels.end()) texel.occlusion = exposure->second[site];
    if (!opacities_.empty()) texel.opacity = opacities_[site];
  };
  const std::vector<Palette> palettes = evaluator_.shade_each(thickness, reduce);
  map.film_indices = showing_film_indices(map.sites, palettes, surface_);
  return map;
}

}  // namespace patina
