#pragma once

#include <array>
#include <vector>

#include "patina/trace/tracer.h"

namespace patina {

class Baking;

/// The wind slows before the middle of a facade and quickens round its top and corners, so those get more rain. This
/// tells them by how much open air is near a point in the model's outline, as seen from the side that it faces.
class RainEdges {
 public:
  explicit RainEdges(Baking& baking);

  /// About 1 over a whole facade, and exactly 1 on a roof.
  float factor(const V3f& position, const V3f& normal) const;

 private:
  /// The outline from one bearing, which is that from the opposite one too.
  struct Elevation {
    V3f across;
    V2f origin;  ///< across and up
    V2f cells_a_metre;
    std::vector<float> factors;

    float at(const V3f& position) const;
  };

  static Elevation elevation_from(const Baking& baking, const Tracer& tracer, double bearing_degrees);

  float slant_;
  V3f north_;
  V3f east_;
  std::array<Elevation, 8> elevations_;
};

}  // namespace patina
