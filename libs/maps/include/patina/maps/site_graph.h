#pragma once

#include "patina/maps/surface_map.h"

namespace patina {

/// Which sites touch, across seams and tiles. It is symmetric, with no loops or repeats. Inside a chart a site has four
/// neighbours; on a seam it may have more or fewer.
struct SiteGraph {
  std::vector<std::size_t> offsets{0};
  std::vector<Site> targets;

  std::size_t site_count() const { return offsets.size() - 1; }
  std::span<const Site> neighbours(std::size_t site) const {
    return {targets.data() + offsets[site], targets.data() + offsets[site + 1]};
  }
};

SiteGraph build_site_graph(const SurfaceMap& surface);

}  // namespace patina
