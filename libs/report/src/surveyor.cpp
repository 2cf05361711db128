#include "surveyor.h"

#include "design.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/maps/body.h"
#include "patina/maps/state_channels.h"
#include "patina/optics/colour.h"
#include "stains.h"

namespace patina {
namespace {

/// Of a larger row, about so many sites are shaded. That gives a share to 0.4%.
constexpr double most_shaded_sites = 16'384;
constexpr float greenest_brown = -5;  ///< in a*
/// A row whose loss is further than this from the test panel's has been changed by its recipe.
constexpr double panel_tolerance = 0.3;

/// The figures of one thickness map.
class MapFigures {
 public:
  MapFigures(const SurfaceMap& surface, const Evaluator& evaluator, const SiteSets& sets, const ThicknessMap& map)
      : surface_(surface),
        evaluator_(evaluator),
        areas_(sets.areas_m2),
        map_(map),
        records_(with_metal_records(map.header, surface.header)),
        body_(surface, map.header),
        shader_(evaluator, map) {}

  /// `shaded` are some of the set's sites.
  SurveyRow measure(const SiteSet& set, std::span<const Site> shaded) const {
    SurveyRow row = set.row;
    if (row.base.empty()) return row;
    const Stack& stack = map_.header.stacks[surface_.parts[set.sites.front()]];
    const auto metal = [&](const char* key) { return record(fmt::format("metal.{}.{}", row.base, key)); };
    row.has_loss_cases = !metal("panel-loss").empty();
    row.panel_loss_um = row.has_loss_cases
                            ? panel_figure(metal("panel-loss"), metal("basis"))
                            : panel_figure(record("recede." + row.base + ".panel-loss"), recession_basis(stack));
    const double loss_um = mean(set.sites, map_.loss_um);
    const SurveyFigure panel = row.panel_loss_um.value_or(SurveyFigure{0, "artistic"});
    const bool is_like_panel = set.is_open_roof && std::abs(loss_um - panel.value) <= panel_tolerance * panel.value;
    row.loss_um = {loss_um, is_like_panel ? panel.basis : "artistic"};

    // Copper's green and its run-off were both fitted to roofs.
    const std::string fitted = is_like_panel && metal("runoff-law") == "copper" ? "fitted" : "artistic";
    if (const auto washed = map_.state.find(washed_channel); washed != map_.state.end() && !metal("density").empty()) {
      const double grams = mean(set.sites, washed->second) * parse<double>(metal("density"));
      row.runoff = {map_.header.years > 0 ? grams / map_.header.years : 0, fitted};
    }
    row.weathered = metal("weathered") == "green" || metal("weathered") == "rusted" ? metal("weathered") : "";
    if (row.weathered == "green") row.weathered_share = {green_share(shaded, layers_of({metal("outer")})), fitted};
    if (row.weathered == "rusted")
      row.weathered_share = {rusted_share(shaded, layers_of({metal("inner"), metal("outer")})), fitted};
    measure_zinc(set, row);
    if (stack.gauge_um > 0) {
      float most = 0;
      for (const Site site : set.sites) most = std::max(most, body_.consumption(site, map_.loss_um));
      row.nearness_to_hole = most / first_hole_consumption;
    }
    return row;
  }

  SurveyStain stain_on(std::span<const Site> sites, std::span<const float> strengths) const {
    const double share = weighted_mean(sites, [&](std::size_t i) { return strengths[i] >= least_stain ? 1 : 0; });
    const double sum =
        weighted_mean(sites, [&](std::size_t i) { return strengths[i] >= least_stain ? strengths[i] : 0; });
    return {share, share > 0 ? sum / share : 0};
  }

 private:
  /// What a step noted in the map's parameters; empty if none did.
  std::string record(const std::string& key) const { return records_.contains(key) ? records_.at(key) : ""; }

  static std::optional<SurveyFigure> panel_figure(const std::string& depth, const std::string& basis) {
    if (depth.empty()) return std::nullopt;
    return SurveyFigure{parse<Thickness>(depth).micrometres, basis.empty() ? "artistic" : basis};
  }

  /// The map doesn't say which of a recipe's laws wears its base, so it takes the least sure of the published ones.
  std::string recession_basis(const Stack& stack) const {
    for (const char* basis : {"from-memory", "measured"}) {
      for (const auto& [key, law] : records_) {
        if (key.starts_with("law." + stack.recipe + ".") && law.starts_with(basis)) return basis;
      }
    }
    return "artistic";
  }

  /// Over the parts of the row that were galvanised.
  void measure_zinc(const SiteSet& set, SurveyRow& row) const {
    const Layer* zinc = map_.find_layer("zinc");
    if (zinc == nullptr) return;
    std::vector<Site> sites = set.sites;
    std::erase_if(sites, [&](Site site) {
      return std::ranges::count(map_.header.stacks[surface_.parts[site]].layers, zinc->name) == 0;
    });
    if (sites.empty()) return;
    row.zinc_left_um = mean(sites, zinc->thickness_um);
    row.panel_zinc_loss_um = panel_figure(record("recede.zinc.panel-loss"), "standard");
  }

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
  Settings records_;
  Body body_;
  SurfaceShader shader_;
};

}  // namespace

Surveyor::Surveyor(const Mesh& mesh, const SurfaceMap& surface, std::span<const Stack> stacks, SurveyBy by,
                   Journal& journal)
    : surface_(surface),
      evaluator_(surface, mesh, journal),
      sets_(sort_sites(surface, mesh, stacks, by, journal)),
      starts_{0} {
  for (const SiteSet& set : sets_.sets) {
    const double share = most_shaded_sites / static_cast<double>(set.sites.size());
    std::ranges::copy_if(set.sites, std::back_inserter(shaded_),
                         [&](Site site) { return random_unit(0, site) < share; });
    starts_.push_back(shaded_.size());
  }
}

bool Surveyor::needs_channel(std::string_view channel) {
  return Evaluator::needs_channel(channel) || channel == "exposure.Y" || channel == "rain.Y";
}

SurveyAge Surveyor::measure(const ThicknessMap& map) const {
  const auto of_set = [&](const auto& all, std::size_t set) {
    return std::span(all).subspan(starts_[set], starts_[set + 1] - starts_[set]);
  };
  const MapFigures figures(surface_, evaluator_, sets_, map);
  SurveyAge age{map.header.years, {}};
  for (std::size_t set = 0; set < sets_.sets.size(); ++set)
    age.rows.push_back(figures.measure(sets_.sets[set], of_set(shaded_, set)));
  for (const auto& [name, layers] : stain_layers(map)) {
    const std::vector<float> strengths = stain_strengths(evaluator_, surface_, map, layers, shaded_);
    for (std::size_t set = 0; set < age.rows.size(); ++set)
      age.rows[set].stains[name] = figures.stain_on(of_set(shaded_, set), of_set(strengths, set));
  }
  return age;
}

}  // namespace patina
