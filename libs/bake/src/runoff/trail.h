#pragma once

#include "patina/core/vectors.h"

namespace patina {

inline constexpr std::uint16_t no_part = 0xffff;

/// A short stretch of a droplet's path.
struct TrailMark {
  V3f position;
  V3f heading;
  V3f normal;
  float passage_m3 = 0;            ///< the droplet's water times the stretch's length
  float breadth = 1;               ///< of the wetted band, in streak widths, up to `mark_length`
  std::uint16_t source = no_part;  ///< the first part that the water ran over, other than the one it is on
};

/// How far a mark reaches along its heading, in streak widths.
inline constexpr float mark_length = 2;

}  // namespace patina
