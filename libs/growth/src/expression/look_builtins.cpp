#include "expression/builtins.h"

namespace patina {
namespace {

using ReadLook = float (*)(const MeanMaterial& look);

const MeanMaterial& usual_look(const PartMaterial& look) {
  return look.metal.share > look.other.share ? look.metal : look.other;
}

/// The map has the channel only if some part's look varies. Otherwise a part's mean is its value everywhere.
Builtin look_builtin(const std::string& name, const std::string& channel, const std::string& help, ReadLook read) {
  const auto prepare = [=](Region& region) -> Kernel {
    if (region.surface().channels.contains(channel)) return copy_from(region.channel(channel));
    std::vector<float> values;
    for (const PartInfo& part : region.surface().header.parts) {
      if (!part.look) fail("{}: the surface map is too old to have the asset's own material; bake it again", name);
      values.push_back(read(usual_look(*part.look)));
    }
    return [values, &region](const Block& block) {
      for (std::size_t i = 0; i < block.count; ++i) block.out[i] = values[region.part(block.first + i)];
    };
  };
  return {name, "", help, [=](const Call& call) {
            call.graph.channels.insert(channel);
            return call.graph.add({.key = channel, .prepare = prepare});
          }};
}

Kernel paleness_in(Region& region) {
  const std::span<const float> greens =
      region.surface().channels.contains("own.G") ? region.channel("own.G") : std::span<const float>();
  return [greens, &region](const Block& block) {
    constexpr float blackest = 0.002F;
    for (std::size_t i = 0; i < block.count; ++i) {
      const std::optional<PartMaterial>& look = region.surface().header.parts[region.part(block.first + i)].look;
      block.out[i] =
          greens.empty() || !look ? 1 : (greens[block.first + i] + blackest) / (usual_look(*look).colour[1] + blackest);
    }
  };
}

}  // namespace

std::vector<Builtin> look_builtins() {
  return {
      look_builtin("own_red", "own.R", "of the asset's own colour, linear",
                   [](const MeanMaterial& look) { return look.colour[0]; }),
      look_builtin("own_green", "own.G", "likewise", [](const MeanMaterial& look) { return look.colour[1]; }),
      look_builtin("own_blue", "own.B", "likewise", [](const MeanMaterial& look) { return look.colour[2]; }),
      {"own_paleness", "", "how many times as light as most of its part the asset's own colour is",
       [](const Call& call) {
         call.graph.channels.insert("own.G");
         return call.graph.add({.key = "own_paleness", .prepare = paleness_in});
       }},
      look_builtin("own_metalness", "own_metalness.Y", "the asset's own",
                   [](const MeanMaterial& look) { return look.metalness; }),
      look_builtin("own_roughness", "own_roughness.Y", "likewise",
                   [](const MeanMaterial& look) { return look.roughness; }),
      look_builtin("own_occlusion", "own_occlusion.Y", "its occlusion texture: 1 in the open, or with none",
                   [](const MeanMaterial& /*look*/) { return 1.0F; }),
  };
}

}  // namespace patina
