#pragma once

#include <list>

#include "painted_place.h"
#include "patina/maps/thickness_map.h"

namespace patina {

/// Makes places older or younger. Each site takes the layers that it would have at its own age.
class Older {
 public:
  /// Each of `texts` is "MASK" or "GLOB&MASK". The last that has a part decides it.
  Older(const std::vector<std::string>& texts, const std::vector<PartInfo>& parts, Inputs& inputs);

  /// Without folders.
  std::string label() const;
  bool reads(std::string_view channel) const;

  /// The age of a place that is painted white, when the rest has gone from `start` to `years`.
  static double oldest(double start, double years);

  /// `evenly` gives the map of an age, and is asked for rising ages. The budgets are those at `years`.
  ThicknessMap blend(const SurfaceMap& surface, double start, double years,
                     const std::function<ThicknessMap(double)>& evenly);

 private:
  const std::vector<float>& levels_on(const SurfaceMap& surface);

  std::list<PaintedPlace> places_;
  std::vector<float> levels_;  ///< by site
};

}  // namespace patina
