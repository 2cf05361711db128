#include "patina/shading/evaluator.h"

#include "on_demand.h"
#include "own_look.h"
#include "part_stacks.h"
#include "patina/core/parallel.h"
#include "relief.h"
#include "unevenness.h"

namespace patina {

struct Evaluator::Cache {
  const Mesh& mesh;
  Journal& journal;
  OnDemand<std::vector<MetallicRoughness>> own_looks;
  OnDemand<Relief> relief;
  OnDemand<Unevenness> unevenness;

  Cache(const Mesh& source, Journal& job_journal) : mesh(source), journal(job_journal) {}

  const Unevenness& unevenness_of(const SurfaceMap& surface) {
    return unevenness.get([&] { return Unevenness(surface); });
  }
};

Evaluator::Evaluator(const SurfaceMap& surface, const Mesh& mesh, Journal& journal)
    : surface_(surface), cache_(std::make_unique<Cache>(mesh, journal)) {
  if (mesh.parts.size() != surface.header.parts.size())
    fail("the surface map was not baked from this mesh; bake it again");
}

Evaluator::~Evaluator() = default;

bool Evaluator::needs_channel(std::string_view channel) {
  const std::string_view map = channel.substr(0, channel.find('.'));
  return map == "position" || map == "normal" || map == "area" || map == "uv" || map == "colour";
}

std::vector<Palette> Evaluator::shade_each(const ThicknessMap& thickness, const Visit& visit) const {
  const PartStacks stacks(thickness, surface_);
  const Mesh& mesh = cache_->mesh;
  std::vector<Palette> palettes;
  std::vector<MetallicRoughness> plain_looks;
  const MetallicRoughness* looks = nullptr;
  for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
    const MetallicRoughness& plain = plain_looks.emplace_back(plain_look(mesh, part));
    Palette& palette = palettes.emplace_back(stacks.optics(part).palette());
    if (!stacks.optics(part).keeps_look()) continue;
    // A roughness texture only lowers its factor.
    palette.is_metal = palette.is_metal || plain.metalness > 0;
    palette.base_roughness = plain.roughness * (mesh.materials[mesh.parts[part].material].roughness_texture ? 0.4F : 1);
    if (looks == nullptr && look_varies(surface_, mesh, part)) {
      looks = cache_->own_looks.get([&] { return own_looks(surface_, mesh, cache_->journal); }).data();
    }
  }

  const Unevenness& unevenness = cache_->unevenness_of(surface_);
  stacks.for_each_run([&](const StackOptics& optics, StackPoints& points, std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      points.blotch[i] = unevenness.blotch(first + i);
      if (optics.keeps_look())
        points.own[i] = looks != nullptr ? looks[first + i] : plain_looks[surface_.parts[first + i]];
    }
    const std::array<Shade, lane_count> shades = optics.shade(points);
    for (std::size_t i = 0; i < count; ++i) visit(first + i, shades[i], palettes[surface_.parts[first + i]]);
  });
  return palettes;
}

AppearanceMap Evaluator::evaluate(const ThicknessMap& thickness) const {
  AppearanceMap map;
  map.sites.resize(surface_.site_count());
  map.palettes = shade_each(
      thickness, [&](std::size_t site, const Shade& shade, const Palette&) { map.sites[site] = shade.appearance; });
  return map;
}

std::vector<V3f> Evaluator::tilts(const ThicknessMap& thickness) const {
  const PartStacks stacks(thickness, surface_);
  const Relief& relief =
      cache_->relief.get([&] { return Relief(surface_, own_normals(surface_, cache_->mesh, cache_->journal)); });
  const Unevenness& unevenness = cache_->unevenness_of(surface_);
  std::vector<float> height_um(surface_.site_count());
  std::vector<V3f> tilts(surface_.site_count());
  stacks.for_each_run([&](const StackOptics& optics, StackPoints& points, std::size_t first, std::size_t count) {
    const Lanes heights = points.height_um();
    const Lanes grain = optics.grain(points);
    for (std::size_t i = 0; i < count; ++i) {
      height_um[first + i] = heights[i];
      tilts[first + i] = unevenness.bump(first + i) * grain[i];
    }
  });
  parallel_for(tilts.size(), [&](std::size_t site) { tilts[site] = relief.tilt(site, height_um, tilts[site]); });
  return tilts;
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
