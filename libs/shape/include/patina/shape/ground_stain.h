#pragma once

#include "patina/shape/worn_shape.h"

namespace patina {

/// The dust of what has fallen from a model's walls, on the ground under it.
class GroundStain {
 public:
  /// No stain.
  GroundStain() = default;
  explicit GroundStain(const WornShape& shape);

  bool empty() const { return depths_.empty(); }
  /// Below a point, it leaves a share exp(-depth) of each of the ground's colours.
  V3f depth_at(const V3f& point) const;

 private:
  V3f corner_{0};
  V3f cell_{0};
  std::vector<V3f> depths_;  ///< by node of a lattice in the plan
};

}  // namespace patina
