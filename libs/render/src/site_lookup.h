#pragma once

#include "patina/maps/surface_map.h"

namespace patina {

/// Up to four sites of one part, with weights that sum to 1.
struct SiteBlend {
  std::array<Site, 4> sites;
  std::array<float, 4> weights;

  /// How many of the sites count.
  std::size_t size() const { return weights[0] == 1 ? 1 : sites.size(); }

  template <class Value>
  Value of(const std::vector<Value>& values) const {
    Value sum = values[sites[0]] * weights[0];
    for (std::size_t i = 1; i < size(); ++i) sum += values[sites[i]] * weights[i];
    return sum;
  }
};

/// After a rough bounce the nearest texel is enough, and spares several waits on memory.
enum class Detail { blended, nearest };

/// Bilinear look-ups that never reach into another chart, however tightly the charts are packed.
class SiteLookup {
 public:
  explicit SiteLookup(const SurfaceMap& surface);

  /// The first site is the nearest. It is `no_site` if the tile is empty.
  SiteBlend at(std::size_t tile, const V2f& uv, Detail detail) const;

 private:
  const SurfaceMap& surface_;
  std::vector<std::vector<Site>> tiles_;
};

}  // namespace patina
