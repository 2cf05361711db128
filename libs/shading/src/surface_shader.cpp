#include "map_exemplars.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/texturing/grain.h"
#include "shaded_surface.h"
#include "sharing.h"
#include "site_taps.h"

namespace patina {
namespace {

std::vector<RestFrame> rest_frames(const Evaluator::Model& model, const ThicknessHeader& header) {
  const std::vector<Part>& parts = model.mesh.parts;
  std::vector<RestFrame> frames = part_frames(header, model.surface);
  for (std::size_t part = 0; part < parts.size(); ++part) {
    // An instance with another's texels has that one's marks too.
    const int twin = parts[part].shares_with;
    if (twin < 0) continue;
    frames[part] = RestFrame(parts[part].placement.inverse() * parts[twin].placement *
                             rest_frame(header, model.surface.header, twin));
    frames[part].down = frames[twin].down;
    frames[part].pieces = frames[twin].pieces;
  }
  return frames;
}

std::vector<Palette> palettes_of(const Evaluator::Model& model, const PartStacks& stacks) {
  std::vector<Palette> palettes;
  for (std::size_t part = 0; part < model.mesh.parts.size(); ++part) {
    Palette& palette = palettes.emplace_back(stacks.of(part).optics.palette());
    if (!stacks.of(part).optics.keeps_look()) continue;
    const SourceMaterial& material = model.mesh.materials[model.mesh.parts[part].material];
    // A roughness texture only lowers its factor.
    palette.is_metal = palette.is_metal || material.metalness > 0;
    const float own = saturate(material.roughness) * (material.roughness_texture ? 0.4F : 1);
    palette.base_roughness = stacks.of(part).base ? std::min(palette.base_roughness, own) : own;
  }
  return palettes;
}

/// Empty if no material needs it.
std::span<const V3f> grain_of(const Evaluator::Model& model, const PartStacks& stacks) {
  if (!stacks.have_grain()) return {};
  return model.grain.get([&] { return grain_directions(model.mesh, model.source); });
}

Lanes values_at(std::span<const float> values, std::span<const Site> sites, float most) {
  Lanes lanes;
  for (std::size_t lane = 0; lane < sites.size() && !values.empty(); ++lane)
    lanes[lane] = sanitised(values[sites[lane]], most);
  return lanes;
}

SharedLayer shared_at_sites(const MapMarks& marks, const ZonedChannel& channel, std::span<const Site> sites) {
  const Lanes mean_um = values_at(channel.values_um, sites, thickest_um);
  if (channel.zones.empty()) return {0, mean_um};
  MarkCoverage<Lanes> coverage;
  for (std::size_t lane = 0; lane < sites.size(); ++lane) {
    const MarkCoverage<float>& site = marks.at_sites(channel)[sites[lane]];
    coverage.kept[lane] = site.kept;
    coverage.weight[lane] = site.weight;
    coverage.spotted[lane] = site.spotted;
  }
  return share_out(channel, mean_um, coverage.kept * coverage.weight, coverage);
}

}  // namespace

SurfaceShader::Surface::Surface(const Evaluator::Model& evaluated, const ThicknessMap& thickness)
    : model(evaluated),
      map(thickness),
      stacks(map, model.surface),
      frames(rest_frames(model, map.header)),
      palettes(palettes_of(model, stacks)),
      grain(grain_of(model, stacks)),
      marks(model, map, stacks, frames),
      noise(random_bits(name_key("microstructure"), map.header.seed)) {
  if (map.header.exemplars.empty()) return;
  exemplars = std::make_shared<const MapExemplars>(*this);
  for (std::size_t part = 0; part < palettes.size(); ++part) {
    if (exemplars->shows_on(part)) palettes[part] = exemplars->above().palettes[part];
  }
}

SurfaceShader::SurfaceShader(const Evaluator& evaluator, const ThicknessMap& thickness)
    : surface_(std::make_unique<Surface>(*evaluator.model_, thickness)) {}

SurfaceShader::~SurfaceShader() = default;

const std::vector<Palette>& SurfaceShader::palettes() const {
  return surface_->palettes;
}

float SurfaceShader::metres_per_um(std::size_t part) const {
  return 1e-6F / surface_->frames[part].scale;
}

void SurfaceShader::shade(std::span<const SurfacePatch> patches, std::span<PatchShade> shades, std::span<float> masks,
                          std::span<float> thickness_um) const {
  shade_patches(*surface_, patches, shades, masks, thickness_um);
}

void SurfaceShader::shade_sites(std::span<const Site> sites,
                                const std::function<void(std::size_t index, const Shade&)>& visit) const {
  const Evaluator::Model& model = surface_->model;
  std::vector<char> varies(model.mesh.parts.size());
  for (std::size_t part = 0; part < varies.size(); ++part)
    varies[part] =
        !model.mesh.parts[part].occluder && surface_->stacks.of(part).optics.keeps_look() && model.source.varies(part);
  const SurfacePoint* points = std::ranges::count(varies, 1) > 0 ? model.points().data() : nullptr;
  const auto look_at = [&](Site site) {
    const auto& [triangle, weights] = points[site];
    return metallic_roughness(model.source.at(triangle, weights, model.texel_widths_m[triangle]));
  };
  const auto part_of = [&](std::size_t index) { return model.surface.parts[sites[index]]; };
  parallel_blocks(sites.size(), 4096, [&](std::size_t begin, std::size_t end) {
    StackInPatches exposed;
    for_each_run(begin, end, part_of, [&](std::size_t part, std::size_t first, std::size_t count) {
      const PreparedStack& stack = surface_->stacks.of(part);
      const std::span<const Site> run = sites.subspan(first, count);
      if (surface_->exemplars && surface_->exemplars->shows_on(part)) {
        const std::array<PatchShade, lane_count> shades = surface_->exemplars->shade_sites(run);
        for (std::size_t lane = 0; lane < count; ++lane) visit(first + lane, shades[lane].shade);
        return;
      }
      exposed.layers.clear();
      for (const StackLayer& layer : stack.layers)
        exposed.layers.push_back(shared_at_sites(surface_->marks, layer.channel, run));
      exposed.points.polish = values_at(surface_->map.polish, run, 1);
      for (std::size_t lane = 0; lane < count && stack.optics.keeps_look(); ++lane)
        exposed.points.own[lane] = varies[part] != 0 ? look_at(run[lane]) : model.plain_looks[part];
      exposed.expose(stack, nullptr, nullptr, false);
      std::array<Shade, lane_count> shades = stack.optics.shade(exposed.points);
      for (std::size_t lane = 0; lane < count; ++lane) {
        shades[lane].finish.bare = exposed.bare[lane];
        visit(first + lane, shades[lane]);
      }
    });
  });
}

}  // namespace patina
