#pragma once

#include "visibility.h"

namespace patina {

/// How far a drop moves sideways for each metre that it falls, on average.
float rain_slant(const BakeOptions& options);

/// Where rain comes from. Each sample brings as much to level ground as any other.
Sky rain_sky(const Baking& baking, int samples);

}  // namespace patina
