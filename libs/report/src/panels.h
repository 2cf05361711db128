#pragma once

#include <functional>

#include "patina/report/inspection.h"

namespace patina {

/// Between evenly spaced stops, the first at 0 and the last at 1.
V3f colour_ramp(const std::array<V3f, 5>& stops, float share);

/// Values as sRGB colours.
struct ColourScale {
  float low = 0;
  float high = 1;
  bool is_clipped = false;  ///< a few values lie beyond the ends

  /// `share` runs from 0 at the low end to 1 at the high. A scale about zero is blue below it and red above.
  V3f colour(float share) const;
};

/// One picture of a contact sheet.
struct Panel {
  std::string name;
  std::string note;                  ///< its unit, or what its colours mean
  std::optional<ColourScale> scale;  ///< empty where the colours stand for themselves
  std::function<V3f(Site)> colour;   ///< sRGB
};

/// The panels refer to `map`.
std::vector<Panel> panels_of(const Inspection& map);

}  // namespace patina
