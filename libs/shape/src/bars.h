#pragma once

#include "patina/maps/structure.h"

namespace patina {

/// What lies under a point of a reinforced face.
struct BarSample {
  float share = 0;     ///< of the footprint that has a bar under it
  float height_m = 0;  ///< of the bar there, which is negative
  float stain = 0;     ///< from 1 beside a bar and just below it, to 0
};

/// The point, its unit normal, the way down and the footprint are in the rest frame.
BarSample bar_under(const Structure& structure, const V3f& point, const V3f& normal, const V3f& down,
                    float footprint_m);

}  // namespace patina
