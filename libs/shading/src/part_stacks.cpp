#include "part_stacks.h"

#include "patina/core/random.h"

namespace patina {
namespace {

ZonedChannel zoned_channel(const ThicknessMap& map, std::size_t index, std::span<const std::size_t> families) {
  const bool is_loss = index == map.layers.size();
  ZonedChannel channel{index, is_loss ? map.loss_um : map.layers[index].thickness_um, {}};
  for (const std::size_t family : families) {
    for (const MarkZone& zone : map.header.marks[family].zones) {
      if (zone.layer != (is_loss ? "" : map.layers[index].name)) continue;
      channel.zones.push_back({family, zone});
      channel.has_holes = channel.has_holes || zone.is_hole;
      channel.is_filled = channel.is_filled || zone.is_filled();
      if (!zone.is_hole) channel.elsewhere += zone.weight * zone.elsewhere;
    }
  }
  return channel;
}

std::vector<std::size_t> families_of(const Stack& stack, const ThicknessMap& map) {
  std::vector<std::size_t> families;
  const std::vector<MarkFamily>& all = map.header.marks;
  for (const std::string& name : stack.marks) {
    const auto family = std::ranges::find(all, name, &MarkFamily::name);
    if (family == all.end() || !map.state.contains(family->dose_channel()))
      fail("the thickness map lacks its marks '{}'; grow it again", name);
    families.push_back(family - all.begin());
  }
  return families;
}

}  // namespace

bool ZonedChannel::shares_family_with(const ZonedChannel& other) const {
  return std::ranges::find_first_of(zones, other.zones, {}, &FamilyZone::family, &FamilyZone::family) != zones.end();
}

PartStacks::PartStacks(const ThicknessMap& map, const SurfaceMap& surface) : map_(map) {
  const std::vector<Stack>& stacks = map.header.stacks;
  if (stacks.size() != surface.header.parts.size() || map.layout->site_count() != surface.site_count()) {
    fail("the thickness map was not grown on this surface map; grow it again");
  }
  for (std::size_t part = 0; part < stacks.size(); ++part) {
    const std::size_t first = std::find(stacks.begin(), stacks.end(), stacks[part]) - stacks.begin();
    stacks_of_parts_.push_back(first < part ? stacks_of_parts_[first] : stacks_.size());
    if (first == part) add(stacks[part]);
  }
}

bool PartStacks::have_grain() const {
  return std::ranges::any_of(stacks_, [](const PreparedStack& stack) {
    return (stack.base && stack.base->has_grain()) ||
           std::ranges::any_of(stack.layers, &Microstructure::has_grain, &StackLayer::microstructure);
  });
}

const Material* PartStacks::material(const std::string& name) {
  if (const auto known = materials_.find(name); known != materials_.end()) return &known->second;
  const auto stored = map_.header.materials.find(name);
  if (stored == map_.header.materials.end()) fail("the thickness map lacks its material '{}'; grow it again", name);
  return &materials_.emplace(name, parse_material(name, stored->second)).first->second;
}

void PartStacks::add(const Stack& stack) {
  const auto key_of = [&](const std::string& name) { return random_bits(name_key(name), map_.header.seed); };
  std::vector<std::size_t> families = families_of(stack, map_);
  std::vector<const Material*> materials;
  std::vector<StackLayer> layers;
  std::optional<std::size_t> look_layer;
  for (const std::string& name : stack.layers) {
    const Layer* layer = map_.find_layer(name);
    if (layer == nullptr) fail("the thickness map lacks its layer '{}'; grow it again", name);
    const Material* made_of = materials.emplace_back(material(layer->material));
    ZonedChannel channel = zoned_channel(map_, layer - map_.layers.data(), families);
    if (stack.run_gatherings.contains(name))
      channel.run_gathering = std::clamp(stack.run_gatherings.at(name), -1.0F, 1.0F);
    const bool heeds_holes =
        channel.has_holes &&
        (made_of->lip_um > 0 || std::ranges::any_of(made_of->microstructure, &MicroFeature::near_holes));
    for (StackLayer& below : layers) {
      if (below.channel.shares_family_with(channel)) below.nested.push_back(layers.size());
    }
    // The asset's own coat has its own texture, and takes from the material only how it breaks.
    Material textured = *made_of;
    if (stack.keeps_look && name == stack.look_layer) {
      look_layer = layers.size();
      std::erase_if(textured.microstructure, [](const MicroFeature& feature) { return !feature.near_holes; });
    }
    layers.push_back({std::move(channel), made_of, Microstructure(textured, key_of(""), key_of(name)), heeds_holes});
  }
  const Material* base = stack.base.empty() ? nullptr : material(stack.base);
  stacks_.push_back({StackOptics(base, stack.keeps_look, materials, look_layer), std::nullopt, std::move(layers),
                     zoned_channel(map_, map_.layers.size(), families), std::move(families)});
  if (base == nullptr) return;
  PreparedStack& prepared = stacks_.back();
  prepared.shows_base = !stack.keeps_look || look_layer;
  if (prepared.shows_base || !stack.layout.empty()) prepared.base.emplace(*base, key_of(""), key_of(""));
  if (base->pigment) prepared.base_colour = rgb_from_spectrum(opaque_reflectance(*base->pigment));
}

}  // namespace patina
