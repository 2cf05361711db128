#include "expression/builtins.h"

namespace patina {
namespace {

using ReadLook = float (*)(const MeanMaterial& look);

/// The map has the channel only if some part's look varies. Otherwise a part's mean is its value everywhere.
Builtin look_builtin(const std::string& name, const std::string& channel, const std::string& help, ReadLook read) {
  const auto prepare = [=](Region& region) -> Kernel {
    if (region.surface().channels.contains(channel)) return copy_from(region.channel(channel));
    std::vector<float> values;
    for (const PartInfo& part : region.surface().header.parts) {
      if (!part.look) fail("{}: the surface map is too old to have the asset's own material; bake it again", name);
      values.push_back(read(part.look->metal.share > part.look->other.share ? part.look->metal : part.look->other));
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

}  // namespace

std::vector<Builtin> look_builtins() {
  return {
      look_builtin("own_red", "own.R", "of the asset's own colour, linear",
                   [](const MeanMaterial& look) { return look.colour[0]; }),
      look_builtin("own_green", "own.G", "likewise", [](const MeanMaterial& look) { return look.colour[1]; }),
      look_builtin("own_blue", "own.B", "likewise", [](const MeanMaterial& look) { return look.colour[2]; }),
      look_builtin("own_metalness", "own_metalness.Y", "the asset's own",
                   [](const MeanMaterial& look) { return look.metalness; }),
      look_builtin("own_roughness", "own_roughness.Y", "likewise",
                   [](const MeanMaterial& look) { return look.roughness; }),
      look_builtin("own_occlusion", "own_occlusion.Y", "its occlusion texture: 1 in the open, or with none",
                   [](const MeanMaterial& /*look*/) { return 1.0F; }),
  };
}

}  // namespace patina
