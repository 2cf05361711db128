#pragma once

#include "patina/core/vectors.h"
#include "patina/optics/lanes.h"

namespace patina {

using LaneVectors = std::array<Lanes, 3>;

inline void set_lane(LaneVectors& vectors, std::size_t lane, const V3f& vector) {
  for (int axis = 0; axis < 3; ++axis) vectors[axis][lane] = vector[axis];
}

inline V3f lane_of(const LaneVectors& vectors, std::size_t lane) {
  return {vectors[0][lane], vectors[1][lane], vectors[2][lane]};
}

/// Patches of one part's surface, in its rest frame. Every pattern is drawn on these.
struct Patches {
  LaneVectors position;
  LaneVectors normal;  ///< unit and smooth, with no bumps
  Lanes footprint_m;   ///< a texel's is the root of its area, and 0 is a point
  V3f down{0, -1, 0};

  // A layout fills in the rest.
  /// From `position` to where the patch lay in the stuff that its piece was cut from, so that no two pieces are alike.
  LaneVectors shift{};
  LaneVectors along{};   ///< the unit direction of the piece's length
  bool is_wood = false;  ///< and so has its grain along that
  Lanes near_joint{};    ///< from 0 to 1 in a joint
  Lanes pace{};          ///< standard deviations by which the piece ages sooner than others
};

}  // namespace patina
