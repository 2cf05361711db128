#include "flat_faces.h"
#include "patina/core/random.h"
#include "patina/maps/thickness_map.h"
#include "patina/optics/material.h"
#include "patina/optics/pattern_kind.h"
#include "patina/patterns/piece_layout.h"

namespace patina {
namespace {

/// The `bricks` of a material's microstructure.
std::optional<PieceLayout> bond_of(const Material& material) {
  const auto is_bond = [](const MicroFeature& feature) { return feature.kind->form == PatternForm::bond; };
  const auto bond = std::ranges::find_if(material.microstructure, is_bond);
  if (bond == material.microstructure.end()) return std::nullopt;
  PieceLayout layout;
  layout.length = {bond->size_m};
  layout.width = {bond->size_m / 3};
  layout.joint = {bond->size_m / 22.5};
  layout.joint_depth = {bond->height_um * 1e-6};
  layout.ragged = {bond->size_m * 0.002};
  layout.shade = V3d(bond->hue);
  if (material.pigment) {
    const V3f colour = rgb_from_spectrum(opaque_reflectance(*material.pigment));
    layout.joint_colour = {colour * (V3f(1) + bond->contrast * 0.83F)};
  }
  return layout;
}

/// Null if the stack has none.
std::shared_ptr<const LayoutPattern> layout_of(const Stack& stack, const ThicknessHeader& header) {
  std::optional<PieceLayout> layout;
  if (const auto stored = header.layouts.find(stack.layout); stored != header.layouts.end()) {
    layout = piece_layout_from(parse_toml(stored->second, "the stored layout " + stack.layout));
  } else if (const auto base = header.materials.find(stack.base); base != header.materials.end() && !stack.keeps_look) {
    layout = bond_of(parse_material(base->first, base->second));
  }
  return layout ? std::make_shared<LayoutPattern>(*layout, random_bits(name_key("layout"), header.seed)) : nullptr;
}

}  // namespace

std::optional<PieceDetail> RestFrame::lay_out(Patches& patches) const {
  patches.down = down;
  if (pieces) return pieces->lay_out(patches);
  patches.shift = {};
  patches.near_joint = patches.pace = 0;
  patches.is_wood = false;
  return std::nullopt;
}

std::vector<RestFrame> part_frames(const ThicknessHeader& header, const SurfaceMap& surface) {
  // Past this share of large faces a part is a building, whose reveals and bays are built like the rest of it.
  constexpr float built_share = 0.6F;
  std::vector<RestFrame> frames;
  std::map<std::tuple<std::string, std::string, bool>, std::shared_ptr<const LayoutPattern>> known;
  std::vector<std::shared_ptr<const LayoutPattern>> patterns;
  std::vector<bool> has_layout;
  for (std::size_t part = 0; part < header.stacks.size(); ++part) {
    frames.emplace_back(rest_frame(header, surface.header, part));
    if (part < header.rest_downs.size()) frames.back().down = header.rest_downs[part];
    const Stack& stack = header.stacks[part];
    const auto [entry, is_new] = known.try_emplace({stack.layout, stack.base, stack.keeps_look});
    if (is_new) entry->second = layout_of(stack, header);
    has_layout.push_back(patterns.emplace_back(entry->second) != nullptr);
  }
  if (std::ranges::count(has_layout, true) == 0) return frames;

  std::vector<PartFaces> found = find_flat_faces(surface, frames, has_layout);
  for (std::size_t part = 0; part < frames.size(); ++part) {
    if (!patterns[part]) continue;
    const bool is_textured = surface.header.parts[part].textured && header.stacks[part].keeps_look;
    const float share = found[part].large_share;
    const PieceExtent extent = !patterns[part]->layout().is_default ? PieceExtent::everywhere
                               : is_textured || share == 0          ? PieceExtent::nowhere
                               : share > built_share                ? PieceExtent::everywhere
                                                                    : PieceExtent::large_faces;
    frames[part].pieces =
        std::make_shared<PieceField>(patterns[part], std::move(found[part].faces), extent, frames[part].down);
  }
  return frames;
}

PatternSites PatternSites::of(const SurfaceMap& surface, std::span<const RestFrame> frames) {
  return {surface.vectors("position"), surface.vectors("normal"), surface.channel("area.Y"),
          [&surface, frames](std::size_t site) -> const RestFrame& { return frames[surface.parts[site]]; }};
}

void PatternSites::for_each_run(std::size_t begin, std::size_t end,
                                const std::function<void(std::size_t, std::size_t, const Patches&,
                                                         const std::optional<PieceDetail>&)>& visit) const {
  Patches patches;
  for (std::size_t first = begin, count = 0; first < end; first += count) {
    const RestFrame& frame = frame_of(first);
    count = 1;
    while (count < lane_count && first + count < end && &frame_of(first + count) == &frame) ++count;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const std::size_t site = first + std::min(lane, count - 1);
      frame.place(patches, lane, vector_at(positions, site), vector_at(normals, site), std::sqrt(areas_m2[site]));
    }
    visit(first, count, patches, frame.lay_out(patches));
  }
}

}  // namespace patina
