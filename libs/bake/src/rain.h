#pragma once

#include "visibility.h"

namespace patina {

/// Where rain comes from, for a point of the unit square. Each sample brings as much to level ground as any other:
/// its weight times its direction's y is 1.
SkySample rain_sample(const Baking& baking, float u, float v);

}  // namespace patina
