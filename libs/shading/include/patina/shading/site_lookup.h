#pragma once

#include "patina/maps/surface_map.h"

namespace patina {

/// Four sites of one part, with weights that sum to 1.
struct SiteBlend {
  std::array<Site, 4> sites;
  std::array<float, 4> weights;
};

/// The sites under a patch of many texels, which all weigh the same.
struct SiteGrid {
  static constexpr int widest = 8;
  std::array<Site, std::size_t{widest} * widest> sites;
  std::size_t count;

  std::span<const Site> taps() const { return {sites.data(), count}; }
  float weight() const { return 1 / static_cast<float>(count); }
};

/// Look-ups that never reach into another chart, however tightly the charts are packed. An empty tile gives `no_site`.
class SiteLookup {
 public:
  explicit SiteLookup(const SurfaceMap& surface);

  Site nearest(std::size_t tile, const V2f& uv) const;

  /// Bilinear. `shift` is in texels, to the right and down, and stops at a chart's border.
  SiteBlend at(std::size_t tile, const V2f& uv, V2f shift = V2f(0)) const;

  /// Over a patch that is `texels` and `footprint_m` wide, in a tile that has sites. Those of another part or of a
  /// distant chart count as the middle one.
  SiteGrid grid(std::size_t tile, const V2f& uv, float texels, float footprint_m, int most_a_side) const;

 private:
  const SurfaceMap& surface_;
  SiteVectors positions_;
  std::vector<std::vector<Site>> tiles_;
  /// By site: it, the next and the two below them are all neighbours on one part.
  std::vector<std::uint8_t> starts_square_;
};

}  // namespace patina
