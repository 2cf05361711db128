#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace patina {

inline constexpr int max_resolution = 16'384;
inline constexpr int max_tiles = 256;
inline constexpr std::uint64_t max_texels = std::uint64_t{1} << 31;  ///< in all tiles together

/// A site is a covered texel. Sites are numbered tile by tile, and row by row from the top.
using Site = std::uint32_t;
inline constexpr Site no_site = ~Site{0};

/// One image of a map. Texel (x, y) has index y * width + x, and is at u = (x + 0.5) / width,
/// v = 1 - (y + 0.5) / height.
struct Tile {
  std::string texture_set;  ///< empty if the model has only one
  int udim = 1001;
  int width = 0;
  int height = 0;

  std::size_t texel_count() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const Tile&) const = default;
};

/// Which texels of which tiles are sites.
struct Layout {
  std::vector<Tile> tiles;
  std::vector<Site> first_sites{0};   ///< tile t has the sites [first_sites[t], first_sites[t + 1])
  std::vector<std::uint32_t> texels;  ///< each site's texel index in its tile, rising within a tile

  std::size_t site_count() const { return texels.size(); }
  void add_tile(const Tile& tile, std::span<const std::uint32_t> covered_texels);
  std::size_t tile_of(Site site) const;
  bool operator==(const Layout&) const = default;
};

/// For each site, the one in the next row of its tile, or `no_site`.
std::vector<Site> sites_below(const Layout& layout);

/// For each texel of a tile, its site or `no_site`.
std::vector<Site> covered_sites(const Layout& layout, std::size_t tile);

/// As `covered_sites`, but each gutter texel has the site that fills it, which is the nearest or close to it. Only a
/// tile with no site at all keeps `no_site`.
std::vector<Site> filled_sites(const Layout& layout, std::size_t tile);

/// One value a site, by full channel name, such as "exposure.Y".
using Channels = std::map<std::string, std::vector<float>, std::less<>>;

}  // namespace patina
