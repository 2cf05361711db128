#pragma once

#include "patina/core/parameters.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/maps/thickness_map.h"
#include "strata.h"

namespace patina {

/// Some materials, each in any colour, as they are typed: "soot,mud".
class MaterialList {
 public:
  explicit MaterialList(std::string_view text) : names_(split(lower_case(text), ",")) {}

  /// Throws unless each is a preset, or is one of the map's.
  const MaterialList& checked(const std::vector<Stack>& stacks, const Settings& layer_materials) const {
    std::vector<std::string> known = preset_names("material");
    for (const Stack& stack : stacks) known.push_back(stack.base);
    for (const auto& [layer, material] : layer_materials) known.insert(known.end(), {layer, material});
    for (std::string& name : known) name = name.substr(0, name.find('#'));
    for (const std::string& name : names_) {
      if (std::ranges::count(known, name) == 0) throw Error(unknown_name("material", name, known));
    }
    return *this;
  }

  bool has(const std::string& material) const {
    return std::ranges::count(names_, material.substr(0, material.find('#'))) > 0;
  }

  /// Those of a region's layers that are made of one.
  std::vector<LayerId> among(const std::vector<std::string>& layers, const Settings& layer_materials) const {
    std::vector<LayerId> found;
    for (LayerId layer = 0; layer < layers.size(); ++layer) {
      if (layer_materials.contains(layers[layer]) && has(layer_materials.at(layers[layer]))) found.push_back(layer);
    }
    return found;
  }

 private:
  std::vector<std::string> names_;
};

}  // namespace patina
