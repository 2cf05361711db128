// Painted regions: some of a part's sites, which have a recipe of their own.
#include "patina/maps/state_channels.h"
#include "plan.h"
#include "region_stacks.h"

namespace patina {
namespace {

constexpr std::size_t most_painted_regions = 32;
constexpr std::string_view region_parameter = "region.";

}  // namespace

/// A map keeps the regions that it was first grown with, and a rule finds one by its label.
void Growth::Plan::find_regions() {
  for (Stack& stack : header.stacks) separate_regions(stack);
  for (const auto& [key, label] : header.parameters) {
    if (key.starts_with(region_parameter)) regions.push_back({key.substr(region_parameter.size()), label});
  }
  std::ranges::sort(regions, {},
                    [](const PaintedRegion& region) { return std::pair(region.name.size(), region.name); });
  for (const RegionRule& rule : assignment.regions) {
    const std::string label = place_label(rule.place.text);
    auto region = std::ranges::find(regions, label, &PaintedRegion::label);
    if (region == regions.end()) {
      if (start) rule.place.reject("a map gets its regions when it is first grown; grow this from the surface map");
      if (regions.size() == most_painted_regions)
        rule.place.reject(fmt::format("the limit is {} regions", most_painted_regions));
      region = regions.insert(region, {fmt::format("r{}", regions.size() + 1), label});
      header.parameters[std::string(region_parameter) + region->name] = label;
      region->place = std::make_shared<PaintedPlace>(rule.place, surface.parts, inputs, 0.0F);
      for (std::size_t part = 0; part < surface.parts.size(); ++part) {
        if (region->place->has_part[part]) header.stacks[part].regions.emplace_back().region = region->name;
      }
    }
    region->recipe = rule.recipe;
  }
}

Stack& Growth::Plan::own_stack(std::size_t part, const std::string& region) {
  Stack& stack = header.stacks[part];
  return region.empty() ? stack : *std::ranges::find(stack.regions, region, &Stack::region);
}

void Growth::Plan::group_regions() {
  for (std::size_t part = 0; part < surface.parts.size(); ++part) {
    for (const Stack& stack : header.stacks[part].regions) {
      const auto region = std::ranges::find(regions, stack.region, &PaintedRegion::name);
      if (region == regions.end()) fail("the thickness map lacks its region '{}'; grow it again", stack.region);
      join_group(part, region->recipe.value_or(assignment.part_recipes[part]), PartShare::whole, stack.region);
    }
  }
}

void Growth::Plan::locate_regions(const SurfaceMap& map) {
  site_regions.assign(regions.empty() ? 0 : map.site_count(), 0);
  for (std::size_t i = 0; i < regions.size(); ++i) {
    const PaintedRegion& region = regions[i];
    const std::span<const float> values =
        region.place ? region.place->mask.values(map) : start->state.at(region_channel(region.name));
    std::vector<bool> has_part;
    for (const Stack& stack : header.stacks)
      has_part.push_back(std::ranges::count(stack.regions, region.name, &Stack::region) > 0);
    bool is_empty = true;
    for (std::size_t site = 0; site < values.size(); ++site) {
      if (!(values[site] > 0.5F) || !has_part[map.parts[site]]) continue;
      site_regions[site] = i + 1;
      is_empty = false;
    }
    if (is_empty && region.place)
      inputs.journal().warn(fmt::format("--part: no point of the model lies in the region {}", region.label));
  }
}

std::function<bool(Site)> Growth::Plan::sites_of(const PartGroup& group) const {
  if (regions.empty()) return {};
  const std::size_t number =
      group.painted.empty() ? 0 : std::ranges::find(regions, group.painted, &PaintedRegion::name) - regions.begin() + 1;
  return [this, number](Site site) { return site_regions[site] == number; };
}

void Growth::Plan::store_regions(ThicknessMap& map, const SurfaceMap& on) const {
  for (std::size_t i = 0; i < regions.size(); ++i) {
    std::vector<float>& inside = map.state[region_channel(regions[i].name)];
    for (const std::uint8_t number : site_regions) inside.push_back(number == i + 1 ? 1 : 0);
  }
  fill_region_layers(map, on);
}

}  // namespace patina
