#pragma once

#include <functional>

#include "patina/maps/thickness_map.h"

namespace patina {

/// An age at which the layers can be had.
struct SeriesAge {
  double years = 0;
  bool is_required = true;  ///< or it may be passed over while little changes
};

/// The life of a model, for an asset that holds every age.
struct AgeSeries {
  std::vector<SeriesAge> ages;  ///< at least two, rising
  /// For each of the asset's variants it is asked for rising ages, from the first to the last.
  std::function<ThicknessMap(std::size_t age)> layers;
};

}  // namespace patina
