#pragma once

#include "unwrap/chart.h"

namespace patina {

/// The cells that a chart touches on the packer's grid.
struct Footprint {
  struct Run {
    int y;
    int begin;
    int end;
  };
  int width = 0;
  int height = 0;
  std::vector<Run> runs;  ///< the longest first
};

/// Turns a chart so that its bounding box is the smallest, and centres it on the origin. Returns the box's size.
V2d align_chart(Chart& chart);

/// Turned anticlockwise by right angles.
V2d quarter_turned(V2d point, int turns);

/// The footprints of an aligned chart after 0 to 3 quarter turns, at `scale` cells a metre. The chart's origin is at
/// the middle of each.
std::array<Footprint, 4> footprints(const Chart& chart, const V2d& size, double scale);

}  // namespace patina
