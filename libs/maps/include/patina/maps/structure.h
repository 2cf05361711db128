#pragma once

#include "patina/maps/thickness_map.h"

namespace patina {

/// How a base holds together at a map's age, beyond what its loss says. It is kept in the header's parameters.
struct Structure {
  float broken = 0;    ///< the share of it that has fallen out as shards
  float cracked = 0;   ///< and the share of the shards that have cracked free
  float slack = 0;     ///< from 0 to 1, where it is flat under its load
  float buckling = 0;  ///< how far its walls give way as they thin; 1 is usual
  /// Of the mesh of bars in it. There are none without a pitch.
  float bar_pitch_m = 0;
  float bar_diameter_m = 0;
  float bar_cover_m = 0;

  static Structure of(const ThicknessHeader& header, std::size_t part);
  /// Writes those of its numbers that are above 0.
  void record(Settings& parameters, const std::string& base) const;
};

}  // namespace patina
