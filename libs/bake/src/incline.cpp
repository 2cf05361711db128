#include "baking.h"

namespace patina {

std::vector<float> bake_incline(Baking& baking) {
  return baking.map.channel("normal.Y");
}

}  // namespace patina
