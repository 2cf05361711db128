#pragma once

#include "baking.h"

namespace patina {

/// A parcel of rain where it lands.
struct Droplet {
  SurfacePoint point;
  float water_m2 = 0;     ///< the level area that catches as much
  V3f slant{0};           ///< the rain's sideways travel for each metre of its fall
  std::uint32_t key = 0;  ///< for its random numbers
};

/// About `count` droplets, which together hold all the rain that falls on the parts that age.
std::vector<Droplet> rain_droplets(Baking& baking, std::size_t count);

}  // namespace patina
