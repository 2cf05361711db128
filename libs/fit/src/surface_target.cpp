#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "target.h"

namespace patina {
namespace {

constexpr std::size_t most_points = 12'000;
constexpr double points_a_place = 6;

/// By area, in rising order. A scan has no true colour where it stood, nor where no camera saw it.
std::vector<Site> drawn_sites(const SurfaceMap& map, bool is_scan) {
  constexpr float least_exposure = 0.05F;
  std::vector<double> sums(map.site_count());
  const std::vector<float>& areas = map.channel("area.Y");
  const std::vector<float>& heights = map.channel("position.Y");
  const auto exposures = map.channels.find("exposure.Y");
  const double foot = std::lerp(map.header.bounds_min.y, map.header.bounds_max.y, 0.015);
  const bool has_foot = map.header.bounds_max.y - map.header.bounds_min.y > 0.05 * map.header.diagonal_m();
  double total = 0;
  for (Site site = 0; site < sums.size(); ++site) {
    const bool is_hidden = (exposures != map.channels.end() && exposures->second[site] < least_exposure) ||
                           (has_foot && heights[site] < foot);
    const bool has_colour = !is_scan || map.header.parts[map.parts[site]].textured;
    sums[site] = total += has_colour && !is_hidden ? areas[site] : 0;
  }
  std::vector<Site> sites;
  const std::size_t count = total > 0 ? std::min(most_points, sums.size()) : 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double wanted = total * (static_cast<double>(i) + random_unit(1, i)) / static_cast<double>(count);
    sites.push_back(std::upper_bound(sums.begin(), sums.end() - 1, wanted) - sums.begin());
  }
  return sites;
}

/// A place is the points within one cube that face the same way. Fine marks, which can't be matched, average out in it.
std::vector<std::uint32_t> places_of(const SurfaceMap& map, const std::vector<Site>& sites) {
  const std::vector<float>& areas = map.channel("area.Y");
  const double side = std::sqrt(std::accumulate(areas.begin(), areas.end(), 0.0) * 2 * points_a_place /
                                static_cast<double>(sites.size()));
  const auto positions = map.vectors("position");
  const auto normals = map.vectors("normal");
  std::map<std::array<int, 4>, std::uint32_t> numbers;
  std::vector<std::uint32_t> places;
  for (const Site site : sites) {
    std::array<int, 4> key{};
    int main_axis = 0;
    for (int axis = 0; axis < 3; ++axis) {
      key[axis] = static_cast<int>(std::floor(positions[axis][site] / side));
      if (std::abs(normals[axis][site]) > std::abs(normals[main_axis][site])) main_axis = axis;
    }
    key[3] = normals[main_axis][site] > 0 ? main_axis : main_axis + 3;
    places.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  }
  return places;
}

/// As an export has them, which is also how a scan holds its own.
std::vector<Lab> base_colours(const Evaluator& evaluator, const Mesh& mesh, const ThicknessMap& layers,
                              std::span<const SurfacePatch> patches) {
  const SurfaceShader shader(evaluator, layers);
  std::vector<Lab> colours(patches.size());
  parallel_blocks(patches.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<PatchShade> shades(end - begin);
    shader.shade(patches.subspan(begin, end - begin), shades);
    for (std::size_t i = begin; i < end; ++i) {
      const Shade& shade = shades[i - begin].shade;
      const Palette& palette = shader.palettes()[mesh.triangle_parts[patches[i].triangle]];
      colours[i] = lab_from_rgb(metallic_roughness(shade.appearance, shade.finish, palette).base_colour);
    }
  });
  return colours;
}

}  // namespace

std::vector<Lab> site_colours(const Evaluator& evaluator, const SurfaceMap& surface, const ThicknessMap& layers) {
  const SurfaceShader shader(evaluator, layers);
  std::vector<Site> sites(surface.site_count());
  std::iota(sites.begin(), sites.end(), 0);
  std::vector<Lab> colours(sites.size());
  shader.shade_sites(sites, [&](std::size_t site, const Shade& shade) {
    const Palette& palette = shader.palettes()[surface.parts[site]];
    colours[site] = lab_from_rgb(metallic_roughness(shade.appearance, shade.finish, palette).base_colour);
  });
  return colours;
}

std::vector<std::optional<Lab>> reference_colours(const PreparedSurface& surface, const ThicknessMap* aged,
                                                  Journal& journal) {
  const Evaluator evaluator(surface.map, surface.mesh, journal);
  if (aged != nullptr) {
    const std::vector<Lab> colours = site_colours(evaluator, surface.map, *aged);
    return {colours.begin(), colours.end()};
  }
  std::vector<std::optional<Lab>> colours(surface.map.site_count());
  // The first call finds the sites' points, with all threads.
  if (!colours.empty()) evaluator.patch_of(0);
  parallel_for(colours.size(), [&](std::size_t site) {
    if (!surface.map.header.parts[surface.map.parts[site]].textured) return;
    const SurfacePatch patch = evaluator.patch_of(site);
    colours[site] = lab_from_rgb(evaluator.source().at(patch.triangle, patch.weights, patch.footprint_m).base_colour);
  });
  return colours;
}

Target surface_target(const PreparedSurface& surface, const SurfaceMap& working, const ThicknessMap* aged,
                      Journal& journal) {
  const Mesh& mesh = surface.mesh;
  const auto evaluator = std::make_shared<const Evaluator>(working, mesh, journal);
  const std::vector<Site> sites = drawn_sites(working, aged == nullptr);
  std::vector<SurfacePatch> patches(sites.size());
  std::ranges::transform(sites, patches.begin(), [&](Site site) { return evaluator->patch_of(site); });

  Target target{{{}, places_of(working, sites)}, {}};
  target.is_grown = aged != nullptr;
  if (aged != nullptr) {
    target.reference.colours = base_colours(Evaluator(surface.map, mesh, journal), mesh, *aged, patches);
  } else {
    for (const auto& [triangle, weights, footprint_m] : patches)
      target.reference.colours.push_back(
          lab_from_rgb(evaluator->source().at(triangle, weights, footprint_m).base_colour));
  }
  target.sample = [evaluator, &mesh, patches, places = target.reference.places](const ThicknessMap& layers) {
    return ColourSample{base_colours(*evaluator, mesh, layers, patches), places};
  };
  return target;
}

}  // namespace patina
