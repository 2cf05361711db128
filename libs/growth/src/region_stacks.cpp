#include "region_stacks.h"

#include <utility>

#include "patina/maps/state_channels.h"

namespace patina {
namespace {

// Enough to hide what lies beneath.
constexpr float stand_in_base_um = 400;
constexpr float stand_in_coat_um = 120;
constexpr const char* stand_in_coat = "own-look";

bool has_own_coat(const Stack& stack) {
  return stack.keeps_look && !stack.look_layer.empty();
}

/// A stack has one base, so a region with another has it as a layer. Empty if it needs none.
std::string base_layer(const Stack& region, const Stack& whole) {
  const bool shows_base = !region.keeps_look || has_own_coat(region);
  return shows_base && region.base != whole.base ? region_prefix(region.region) + "base" : "";
}

/// The marks that make holes in one coat make them in the other too.
void share_holes(const Stack& region, const std::string& coat, Catalogue& catalogue) {
  for (MarkFamily& family : catalogue.marks) {
    if (std::ranges::count(family.zones, coat, &MarkZone::layer) > 0) continue;
    for (MarkZone zone : std::vector(family.zones)) {
      if (std::exchange(zone.layer, coat) == region.look_layer) family.zones.push_back(zone);
    }
  }
}

}  // namespace

void separate_regions(Stack& stack) {
  if (stack.regions.empty()) return;
  std::vector<Stack> all = std::move(stack.regions);
  stack = all.front();
  stack.regions.assign(all.begin() + 1, all.end());
}

void combine_regions(Stack& stack, Catalogue& catalogue) {
  if (stack.regions.empty()) return;
  std::vector<Stack> all = std::exchange(stack.regions, {});
  all.insert(all.begin(), stack);
  stack.keeps_look = std::ranges::any_of(all, &Stack::keeps_look);
  // The asset's look shows either under all layers or as one coat. Unless all have it the first way, it is a coat.
  const auto coated = std::ranges::find_if(all, has_own_coat);
  const bool needs_coat = coated != all.end() || (stack.keeps_look && !std::ranges::all_of(all, &Stack::keeps_look));
  if (needs_coat && !has_own_coat(all.front())) {
    stack.look_layer = stand_in_coat;
    catalogue.add_layer(stand_in_coat, catalogue.add_material("paint#own", {}));
    stack.layers.insert(stack.layers.begin(), stand_in_coat);
  }
  std::size_t beneath = stack.layers.size() - all.front().layers.size();
  for (const Stack& region : std::span(all).subspan(1)) {
    if (stack.base.empty() && needs_coat) stack.base = region.base;
    std::vector<std::string> under;
    if (const std::string base = base_layer(region, stack); !base.empty()) {
      catalogue.add_layer(base, region.base);
      (has_own_coat(region) ? under : stack.layers).push_back(base);
    }
    auto over = region.layers.begin();
    if (has_own_coat(region)) {
      over = std::ranges::find(region.layers, region.look_layer);
      under.insert(under.end(), region.layers.begin(), over++);
      share_holes(region, stack.look_layer, catalogue);
    }
    stack.layers.insert(stack.layers.begin(), under.begin(), under.end());
    stack.layers.insert(stack.layers.end(), over, region.layers.end());
    beneath += under.size();
    stack.run_gatherings.insert(region.run_gatherings.begin(), region.run_gatherings.end());
    stack.marks.insert(stack.marks.end(), region.marks.begin(), region.marks.end());
  }
  if (!stack.exemplar.name.empty()) stack.exemplar.layer_count += beneath;
  stack.regions = std::move(all);
}

void fill_region_layers(ThicknessMap& map, const SurfaceMap& surface) {
  const auto thickness_of = [&](const std::string& name) -> float* {
    const auto layer = std::ranges::find(map.layers, name, &Layer::name);
    return layer == map.layers.end() ? nullptr : layer->thickness_um.data();
  };
  struct Filling {
    const float* inside;  ///< null for the rest of the part
    float* base;
    float* coat;
    const float* own_coat;
  };
  std::vector<std::vector<Filling>> by_part;
  for (const Stack& stack : map.header.stacks) {
    std::vector<Filling>& fillings = by_part.emplace_back();
    for (const Stack& own : stack.regions) {
      fillings.push_back({own.region.empty() ? nullptr : map.state.at(region_channel(own.region)).data(),
                          own.region.empty() ? nullptr : thickness_of(base_layer(own, stack)),
                          own.keeps_look ? thickness_of(stack.look_layer) : nullptr, thickness_of(own.look_layer)});
    }
  }
  if (std::ranges::all_of(by_part, [](const auto& fillings) { return fillings.empty(); })) return;
  parallel_for(surface.site_count(), [&](std::size_t site) {
    const std::vector<Filling>& fillings = by_part[surface.parts[site]];
    const auto own = std::find_if(fillings.rbegin(), fillings.rend(),
                                  [&](const Filling& each) { return each.inside == nullptr || each.inside[site] > 0; });
    if (own == fillings.rend()) return;
    if (own->base != nullptr) own->base[site] = stand_in_base_um;
    if (own->coat != nullptr) own->coat[site] = own->own_coat != nullptr ? own->own_coat[site] : stand_in_coat_um;
  });
}

}  // namespace patina
