#pragma once

#include <vector>

#include "patina/core/vectors.h"

namespace patina {

inline constexpr std::uint16_t no_part = 0xffff;

/// A short stretch of a droplet's path.
struct TrailMark {
  V3f middle;
  V3f heading;
  V3f normal;
  float length_m = 0;
  float water_m2 = 0;
  float breadth = 0;               ///< half the width of the wetted band, in streak widths
  std::uint16_t source = no_part;  ///< the first part that the water ran over, other than the one it is on
};

/// The marks of some droplets.
using Trail = std::vector<TrailMark>;

/// The limits of a mark, in streak widths.
inline constexpr float longest_mark = 2.6F;
inline constexpr float finest_mark = 0.45F;
inline constexpr float broadest_mark = 1.6F;

}  // namespace patina
