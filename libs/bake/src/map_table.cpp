#include "map_table.h"

// A map is a file that defines bake_NAME, and a line here.
// clang-format off
#define PATINA_BAKED_MAPS(MAP) \
  MAP(exposure)                \
  MAP(incline)                 \
  MAP(accessibility)           \
  MAP(curvature)               \
  MAP(rain)                    \
  MAP(sun)                     \
  MAP(runoff)                  \
  MAP(wetness)                 \
  MAP(body)
// clang-format on

namespace patina {

#define PATINA_DECLARE_MAP(name) std::vector<float> bake_##name(Baking& baking);
PATINA_BAKED_MAPS(PATINA_DECLARE_MAP)

std::span<const BakedMap> map_table() {
#define PATINA_LIST_MAP(name) BakedMap{#name, bake_##name},
  static constexpr std::array table{PATINA_BAKED_MAPS(PATINA_LIST_MAP)};
  return table;
}

}  // namespace patina
