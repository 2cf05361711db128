#include "patina/shading/evaluator.h"

#include <numeric>

#include "model.h"
#include "patina/core/parallel.h"
#include "patina/maps/body.h"
#include "patina/maps/flow_graph.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

float texel_width_m(const Mesh& mesh, const Layout& layout, std::size_t triangle) {
  const auto& [a, b, c] = mesh.triangles[triangle];
  const std::vector<V2f>& uvs = mesh.map_uvs;
  const double texels = std::abs((uvs[b] - uvs[a]).cross(uvs[c] - uvs[a])) / 2 *
                        static_cast<double>(layout.tiles[mesh.triangle_tiles[triangle]].texel_count());
  return static_cast<float>(std::sqrt(area_vector(mesh, triangle).length() / std::max(texels, 1e-4)) + 1e-9);
}

}  // namespace

Evaluator::Model::Model(const SurfaceMap& map, const Mesh& prepared, Journal& journal)
    : surface(map),
      mesh(prepared),
      source(mesh, journal),
      lookup(surface),
      texel_widths_m(mesh.triangles.size()),
      plain_looks(mesh.parts.size()) {
  if (mesh.parts.size() != surface.header.parts.size())
    fail("the surface map was not baked from this mesh; bake it again");
  parallel_for(mesh.triangles.size(), [&](std::size_t triangle) {
    if (ages(mesh, triangle)) texel_widths_m[triangle] = texel_width_m(mesh, *surface.layout, triangle);
  });
  std::vector<bool> is_known(mesh.parts.size());
  for (std::uint32_t triangle = 0; triangle < mesh.triangles.size(); ++triangle) {
    const std::size_t part = mesh.triangle_parts[triangle];
    if (!is_known[part] && !source.varies(part)) plain_looks[part] = metallic_roughness(source.at(triangle, V2f(0), 0));
    is_known[part] = true;
  }
}

const std::vector<SurfacePoint>& Evaluator::Model::points() const {
  return site_points.get([&] {
    std::vector<SurfacePoint> found = patina::site_points(mesh, {surface.layout->tiles});
    if (found.size() != surface.site_count())
      fail("the surface map doesn't fit its prepared mesh; make it again with patina-preprocess");
    return found;
  });
}

Evaluator::Evaluator(const SurfaceMap& surface, const Mesh& mesh, Journal& journal)
    : model_(std::make_unique<Model>(surface, mesh, journal)) {}

Evaluator::~Evaluator() = default;

bool Evaluator::needs_channel(std::string_view channel) {
  const std::string_view map = channel.substr(0, channel.find('.'));
  return map == "position" || map == "normal" || map == "area" || map == "curvature" || channel == runs_channel ||
         channel == flow_channel || Body::needs_channel(map);
}

AppearanceMap Evaluator::evaluate(const ThicknessMap& thickness) const {
  const SurfaceShader shader(*this, thickness);
  AppearanceMap map{std::vector<Appearance>(model_->surface.site_count()), shader.palettes()};
  std::vector<Site> sites(map.sites.size());
  std::iota(sites.begin(), sites.end(), 0);
  shader.shade_sites(sites, [&](std::size_t site, const Shade& shade) { map.sites[site] = shade.appearance; });
  return map;
}

const SourceMaterials& Evaluator::source() const {
  return model_->source;
}

const SiteLookup& Evaluator::lookup() const {
  return model_->lookup;
}

SurfacePatch Evaluator::patch_of(Site site) const {
  const auto& [triangle, weights] = model_->points()[site];
  return {triangle, weights, texel_m(triangle)};
}

float Evaluator::texel_m(std::uint32_t triangle) const {
  return model_->texel_widths_m[triangle];
}

MetallicRoughness metallic_roughness(const SourceSample& look) {
  return {look.base_colour, saturate(look.metalness), saturate(look.roughness), saturate(look.specular)};
}

V3f mean_colour(const AppearanceMap& map, const SurfaceMap& surface, std::optional<std::size_t> part) {
  const std::vector<float>& areas = surface.channel("area.Y");
  V3d sum(0);
  double area = 0;
  for (std::size_t site = 0; site < map.sites.size(); ++site) {
    if (part && surface.parts[site] != *part) continue;
    sum += V3d(albedo(map.sites[site], map.palettes[surface.parts[site]])) * areas[site];
    area += areas[site];
  }
  return area > 0 ? V3f(sum / area) : V3f(0);
}

}  // namespace patina
