#pragma once

#include <functional>

#include "cell_table.h"
#include "patina/maps/surface_map.h"

namespace patina {

/// The sites' values without their detail, as a smooth function of position for each of some groups of sites.
class LocalMean {
 public:
  struct Sample {
    std::uint32_t group;
    float value;
  };

  /// `reach` is in diagonals of the model.
  LocalMean(const SurfaceMap& surface, float reach, const std::function<Sample(Site)>& sample_at);

  /// It is 0 far from the group.
  float at(std::uint32_t group, const V3f& point) const;

 private:
  float cube_m_;
  CellTable<V2f> sums_;  ///< of the value times the area, and of the area
};

}  // namespace patina
