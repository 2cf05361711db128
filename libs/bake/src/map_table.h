#pragma once

#include "baking.h"

namespace patina {

struct BakedMap {
  std::string_view name;
  /// Returns a value a site. It may add channels of its own, named NAME_SOMETHING.Y.
  std::vector<float> (*bake)(Baking& baking);
};

std::span<const BakedMap> map_table();

}  // namespace patina
