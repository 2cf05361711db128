#include "part_stacks.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// A map may have been painted by hand. What is negative, not a number, or far thinner than an atom counts as 0.
Lanes sound_lanes(const std::vector<float>& values, std::size_t first, std::size_t count, float most) {
  Lanes lanes;
  // A copy of a fixed size needs no call.
  if (count == lane_count) {
    std::copy_n(&values[first], lane_count, lanes.values.begin());
  } else {
    std::copy_n(&values[first], count, lanes.values.begin());
  }
  return min(Lanes::zip(lanes, 1e-5F, [](float x, float least) { return x > least ? x : 0; }), most);
}

}  // namespace

PartStacks::PartStacks(const ThicknessMap& map, const SurfaceMap& surface) : map_(map), surface_(surface) {
  const std::vector<Stack>& stacks = map.header.stacks;
  if (stacks.size() != surface.header.parts.size() || map.layout->site_count() != surface.site_count()) {
    fail("the thickness map was not grown on this surface map; grow it again");
  }
  for (std::size_t part = 0; part < stacks.size(); ++part) {
    const std::size_t first = std::find(stacks.begin(), stacks.end(), stacks[part]) - stacks.begin();
    entries_of_parts_.push_back(first < part ? entries_of_parts_[first] : entries_.size());
    if (first == part) add(stacks[part]);
  }
}

const Material* PartStacks::material(const std::string& name) {
  if (const auto known = materials_.find(name); known != materials_.end()) return &known->second;
  const auto stored = map_.header.materials.find(name);
  if (stored == map_.header.materials.end()) fail("the thickness map lacks its material '{}'; grow it again", name);
  return &materials_.emplace(name, parse_material(name, stored->second)).first->second;
}

void PartStacks::add(const Stack& stack) {
  std::vector<const Material*> materials;
  std::vector<const Layer*> layers;
  for (const std::string& name : stack.layers) {
    const Layer* layer = map_.find_layer(name);
    if (layer == nullptr) fail("the thickness map lacks its layer '{}'; grow it again", name);
    materials.push_back(material(layer->material));
    layers.push_back(layer);
  }
  const Material* base = stack.base.empty() ? nullptr : material(stack.base);
  entries_.push_back({StackOptics(base, stack.keeps_look, materials), std::move(layers)});
}

void PartStacks::for_each_run(const Visit& visit) const {
  const auto entry_at = [&](std::size_t site) { return entries_of_parts_[surface_.parts[site]]; };
  parallel_blocks(surface_.site_count(), 4096, [&](std::size_t first, std::size_t end) {
    StackPoints points;
    while (first < end) {
      std::size_t count = 1;
      while (count < lane_count && first + count < end && entry_at(first + count) == entry_at(first)) ++count;
      const Entry& entry = entries_[entry_at(first)];
      points.thickness_um.clear();
      for (const Layer* layer : entry.layers)
        points.thickness_um.push_back(sound_lanes(layer->thickness_um, first, count, 1e6F));
      if (!map_.polish.empty()) points.polish = sound_lanes(map_.polish, first, count, 1);
      visit(entry.optics, points, first, count);
      first += count;
    }
  });
}

}  // namespace patina
