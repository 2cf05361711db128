#include "patina/report/survey.h"

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/maps/state_channels.h"
#include "patina/optics/colour.h"
#include "patina/scene/prepared.h"
#include "patina/shading/evaluator.h"
#include "site_sets.h"

namespace patina {
namespace {

/// Of a larger row, about so many sites are shaded. That gives a share to 0.4%.
constexpr double most_shaded_sites = 16'384;
constexpr float greenest_brown = -5;  ///< in a*
/// A row whose loss is further than this from the test panel's has been changed by its recipe.
constexpr double panel_tolerance = 0.3;

/// What `corrode` noted of a base in the map's parameters.
struct MetalRecord {
  const Settings& parameters;
  std::string base;

  std::string operator[](const char* key) const {
    const auto found = parameters.find(fmt::format("metal.{}.{}", base, key));
    return found == parameters.end() ? "" : found->second;
  }
};

/// The figures of one thickness map.
class Surveyor {
 public:
  Surveyor(const SurfaceMap& surface, const Evaluator& evaluator, const SiteSets& sets, const ThicknessMap& map)
      : surface_(surface), evaluator_(evaluator), areas_(sets.areas_m2), map_(map), shader_(evaluator, map) {}

  SurveyRow measure(const SiteSet& set) const {
    SurveyRow row = set.row;
    if (row.base.empty()) return row;
    const MetalRecord metal{map_.header.parameters, row.base};
    const double loss_um = mean(set.sites, map_.loss_um);
    const double panel_um = metal["panel-loss"].empty() ? 0 : parse<Thickness>(metal["panel-loss"]).micrometres;
    const bool is_like_panel =
        set.is_open_roof && !metal["basis"].empty() && std::abs(loss_um - panel_um) <= panel_tolerance * panel_um;
    row.loss_um = {loss_um, is_like_panel ? metal["basis"] : "artistic"};

    // Copper's green and its run-off were both fitted to roofs.
    const std::string fitted = is_like_panel && metal["runoff-law"] == "copper" ? "fitted" : "artistic";
    if (const std::string density = metal["density"]; !density.empty()) {
      const auto washed = map_.state.find(washed_channel);
      const bool has_run = washed != map_.state.end() && map_.header.years > 0;
      row.runoff = {has_run ? mean(set.sites, washed->second) * parse<double>(density) / map_.header.years : 0, fitted};
    }
    if (const std::string weathered = metal["weathered"]; weathered == "green" || weathered == "rusted") {
      row.weathered = weathered;
      const std::vector<Site> sites = some_of(set.sites);
      row.weathered_share = {weathered == "green" ? green_share(sites, layers_of({metal["outer"]}))
                                                  : rusted_share(sites, layers_of({metal["inner"], metal["outer"]})),
                             fitted};
    }
    return row;
  }

 private:
  template <class Value>
  double weighted_mean(std::span<const Site> sites, const Value& value_at) const {
    double sum = 0;
    double area = 1e-300;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      sum += static_cast<double>(value_at(i)) * areas_[sites[i]];
      area += areas_[sites[i]];
    }
    return sum / area;
  }

  double mean(std::span<const Site> sites, std::span<const float> values) const {
    return weighted_mean(sites, [&](std::size_t i) { return values[sites[i]]; });
  }

  static std::vector<Site> some_of(std::vector<Site> sites) {
    const double share = most_shaded_sites / static_cast<double>(sites.size());
    std::erase_if(sites, [&](Site site) { return random_unit(0, site) >= share; });
    return sites;
  }

  /// Those that are made of these products, in any colour.
  std::vector<std::size_t> layers_of(const std::vector<std::string>& products) const {
    std::vector<std::size_t> layers;
    for (std::size_t i = 0; i < map_.layers.size(); ++i) {
      const std::string& material = map_.layers[i].material;
      if (std::ranges::count(products, material.substr(0, material.find('#'))) > 0) layers.push_back(i);
    }
    return layers;
  }

  /// The oxide film passes through a green tint too, which doesn't count.
  double green_share(std::span<const Site> sites, std::span<const std::size_t> crusts) const {
    std::vector<float> is_green(sites.size());
    shader_.shade_sites(sites, [&](std::size_t i, const Shade& shade) {
      const auto is_here = [&](std::size_t layer) { return map_.layers[layer].thickness_um[sites[i]] > 0; };
      const V3f colour = albedo(shade.appearance, shader_.palettes()[surface_.parts[sites[i]]]);
      is_green[i] = std::ranges::any_of(crusts, is_here) && lab_from_rgb(colour).a < greenest_brown ? 1 : 0;
    });
    return weighted_mean(sites, [&](std::size_t i) { return is_green[i]; });
  }

  /// At points and not over texels, so that a pinhole counts for its own area.
  double rusted_share(std::span<const Site> sites, std::span<const std::size_t> rusts) const {
    constexpr float point_m = 2e-5F;
    constexpr float least_rust_um = 1;
    std::vector<SurfacePatch> patches;
    patches.reserve(sites.size());
    for (const Site site : sites) {
      patches.push_back(evaluator_.patch_of(site));
      patches.back().footprint_m = point_m / static_cast<float>(surface_.header.detail_scale);
    }
    const std::size_t count = map_.layers.size();
    std::vector<float> thickness_um(sites.size() * count);
    parallel_blocks(sites.size(), 512, [&](std::size_t begin, std::size_t end) {
      std::vector<PatchShade> shades(end - begin);
      shader_.shade(std::span(patches).subspan(begin, end - begin), shades, {},
                    std::span(thickness_um).subspan(begin * count, (end - begin) * count));
    });
    return weighted_mean(sites, [&](std::size_t i) {
      float rust_um = 0;
      for (const std::size_t layer : rusts) rust_um += thickness_um[i * count + layer];
      return rust_um >= least_rust_um ? 1 : 0;
    });
  }

  const SurfaceMap& surface_;
  const Evaluator& evaluator_;
  const std::vector<float>& areas_;
  const ThicknessMap& map_;
  SurfaceShader shader_;
};

Settings climate_of(const Settings& parameters) {
  constexpr std::string_view prefix = "climate.";
  Settings climate;
  for (const auto& [name, value] : parameters) {
    if (name == "climate") climate["name"] = value;
    if (name.starts_with(prefix)) climate[name.substr(prefix.size())] = value;
  }
  return climate;
}

}  // namespace

std::optional<double> Survey::years_to_half(std::size_t row) const {
  const auto share = [&](const SurveyAge& age) { return age.rows[row].weathered_share.value_or(SurveyFigure{}).value; };
  const auto past = std::ranges::find_if(ages, [&](const SurveyAge& age) { return share(age) >= 0.5; });
  if (past == ages.begin() || past == ages.end()) return std::nullopt;
  const SurveyAge& before = *(past - 1);
  return std::lerp(before.years, past->years, (0.5 - share(before)) / (share(*past) - share(before)));
}

Survey survey_maps(const std::vector<std::filesystem::path>& maps, const std::filesystem::path& surface_override,
                   SurveyBy by, Journal& journal) {
  const CancellationScope scope(&journal);
  const std::filesystem::path& last = maps.at(maps.size() - 1);
  const ThicknessHeader header = read_thickness_header(last, journal);
  std::multimap<double, std::filesystem::path> by_age;
  for (const std::filesystem::path& file : maps) {
    const ThicknessHeader own = read_thickness_header(file, journal);
    if (own.surface_hash != header.surface_hash ||
        !std::ranges::equal(own.stacks, header.stacks, {}, &Stack::base, &Stack::base)) {
      fail("{} and {} are of different surface maps or recipes; inspect them apart", file.string(), last.string());
    }
    by_age.emplace(own.years, file);
  }

  const std::filesystem::path surface_file = locate_surface(last, header, surface_override, journal);
  const SurfaceMap surface = read_surface_map(surface_file, journal, [](std::string_view channel) {
    return Evaluator::needs_channel(channel) || channel == "exposure.Y" || channel == "rain.Y";
  });
  if (header.stacks.size() != surface.header.parts.size()) fail("{}: its parts are not the surface's", last.string());
  const Mesh mesh = decode_mesh(read_prepared_mesh(surface_file, journal));
  const Evaluator evaluator(surface, mesh, journal);
  const SiteSets sets = sort_sites(surface, mesh, header.stacks, by, journal);

  Survey survey{by, {}, sets.hidden_area_m2, {}};
  for (const auto& [years, file] : by_age) {
    const ThicknessMap map = read_thickness_map(file, journal);
    const Surveyor surveyor(surface, evaluator, sets, map);
    SurveyAge& age = survey.ages.emplace_back(SurveyAge{years, {}});
    for (const SiteSet& set : sets.sets) age.rows.push_back(surveyor.measure(set));
    survey.climate = climate_of(map.header.parameters);
    journal.progress("measuring", static_cast<double>(survey.ages.size()) / static_cast<double>(maps.size()));
  }
  return survey;
}

}  // namespace patina
