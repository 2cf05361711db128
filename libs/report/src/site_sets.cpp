#include "site_sets.h"
#include "patina/mesh/measures.h"

namespace patina {
namespace {

constexpr std::array orientation_names{"roof",   "wall N",  "wall NE", "wall E",  "wall SE",
                                       "wall S", "wall SW", "wall W",  "wall NW", "underside"};

/// A wall leans by at most 20 degrees.
constexpr float steepest_roof = 0.342F;
constexpr float least_exposure = 0.02F;

std::size_t orientation_of(const V3f& normal, double north_degrees) {
  if (std::abs(normal.y) > steepest_roof) return normal.y > 0 ? 0 : orientation_names.size() - 1;
  const double turns = (std::atan2(normal.x, -normal.z) - radians(north_degrees)) / (2 * pi);
  return 1 + static_cast<std::size_t>(std::lround(8 * (turns + 2))) % 8;
}

std::span<const float> channel_if_baked(const SurfaceMap& surface, std::string_view name) {
  const auto found = surface.channels.find(name);
  return found == surface.channels.end() ? std::span<const float>() : found->second;
}

std::vector<float> real_areas(const SurfaceMap& surface, const Mesh& mesh) {
  std::vector<float> counts(mesh.parts.size());
  for (std::size_t part = 0; part < counts.size(); ++part) ++counts[texel_owner(mesh.parts, part)];
  std::vector<float> areas = surface.channel("area.Y");
  for (Site site = 0; site < areas.size(); ++site) areas[site] *= counts[surface.parts[site]];
  return areas;
}

}  // namespace

SiteSets sort_sites(const SurfaceMap& surface, const Mesh& mesh, std::span<const Stack> stacks, SurveyBy by,
                    Journal& journal) {
  const SurfaceHeader& header = surface.header;
  const std::span<const float> exposure = channel_if_baked(surface, "exposure.Y");
  const std::span<const float> rain = channel_if_baked(surface, "rain.Y");
  if (exposure.empty()) journal.warn("the surface map has no exposure, so hidden faces count too; bake every map");
  const auto [normal_x, normal_y, normal_z] = surface.vectors("normal");
  const std::vector<float>& heights = surface.channel("position.Y");
  const double ground_y = header.bounds_min.y + 1e-3 * header.diagonal_m();

  SiteSets sorted{{}, real_areas(surface, mesh)};
  std::map<std::pair<std::size_t, std::string_view>, std::pair<SiteSet, double>> found;  // with the area of open roof
  for (Site site = 0; site < surface.site_count(); ++site) {
    const float area = sorted.areas_m2[site];
    const bool is_on_ground = normal_y[site] < -0.9F && heights[site] < ground_y;
    if (is_on_ground || (!exposure.empty() && exposure[site] < least_exposure)) {
      sorted.hidden_area_m2 += area;
      continue;
    }
    const std::size_t part = surface.parts[site];
    const std::size_t group =
        by == SurveyBy::part ? part
                             : orientation_of({normal_x[site], normal_y[site], normal_z[site]}, header.north_degrees);
    auto& [set, open_m2] = found[{group, stacks[part].base}];
    set.sites.push_back(site);
    set.row.area_m2 += area;
    if (!rain.empty() && rain[site] > 0.4F && normal_y[site] > steepest_roof) open_m2 += area;
  }

  for (auto& [key, entry] : found) {
    auto& [set, open_m2] = entry;
    if (!(set.row.area_m2 > 0)) continue;
    set.row.name = by == SurveyBy::part ? header.parts[key.first].object : orientation_names.at(key.first);
    if (by == SurveyBy::part) set.row.material = header.parts[key.first].material;
    set.row.base = key.second.substr(0, key.second.find('#'));
    set.is_open_roof = open_m2 > 2 * set.row.area_m2 / 3;
    sorted.sets.push_back(std::move(set));
  }
  return sorted;
}

}  // namespace patina
