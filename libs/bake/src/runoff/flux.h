#pragma once

#include "baking.h"
#include "runoff/trail.h"

namespace patina {

/// The water that passes each site.
struct Flux {
  std::vector<float> catchment_m;  ///< the level area that drains past it, for each metre across the flow
  std::vector<float> source_part;  ///< the other part that most of it came from, or -1
  std::vector<float> source_share;
};

/// Sums the marks around each site, in space, so that charts and texels leave no trace.
Flux gather_flux(const Baking& baking, std::vector<Trail> trails, float streak_width_m);

}  // namespace patina
