#pragma once

#include "unwrap/chart.h"

namespace patina {

struct PackedCharts {
  double metres_across = 0;  ///< the length on the model of the map's side
  double cover = 0;          ///< the charts' share of the map
  int clear_resolution = 0;  ///< from this up, no two charts share a texel
};

/// Moves the charts into 0..1, all at one scale. At `resolution` or above there are two texels between them, unless
/// they are too many for that.
PackedCharts pack_charts(std::vector<Chart>& charts, int resolution);

}  // namespace patina
