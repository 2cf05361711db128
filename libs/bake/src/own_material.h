#pragma once

#include "baking.h"

namespace patina {

/// Notes each part's own material in the map's header, and at each site if some part's varies.
void record_own_material(Baking& baking);

}  // namespace patina
