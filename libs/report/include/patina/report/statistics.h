#pragma once

#include "patina/maps/surface_map.h"

namespace patina {

/// A layer covers a site where it is at least this thick: a few molecules.
inline constexpr float covering_thickness_um = 0.001F;

/// Of one channel over some sites, each weighted by its area. All is 0 where there is no area.
struct Statistics {
  double area_m2 = 0;
  double min = 0;
  double mean = 0;
  double max = 0;
  double covered_share = 0;  ///< of the area, where the value is `covering_thickness_um` or more
};

struct ChannelStatistics {
  Statistics whole;
  std::vector<Statistics> parts;
};

/// `values` has one for each site of `surface`.
ChannelStatistics measure_channel(std::span<const float> values, const SurfaceMap& surface);

}  // namespace patina
