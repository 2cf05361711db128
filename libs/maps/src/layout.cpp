#include "patina/maps/layout.h"

#include <algorithm>

#include "patina/core/parallel.h"

namespace patina {

void Layout::add_tile(const Tile& tile, std::span<const std::uint32_t> covered_texels) {
  tiles.push_back(tile);
  texels.insert(texels.end(), covered_texels.begin(), covered_texels.end());
  first_sites.push_back(static_cast<Site>(texels.size()));
}

std::size_t Layout::tile_of(Site site) const {
  return std::upper_bound(first_sites.begin(), first_sites.end(), site) - first_sites.begin() - 1;
}

std::vector<Site> sites_below(const Layout& layout) {
  std::vector<Site> below(layout.site_count());
  const std::vector<std::uint32_t>& texels = layout.texels;
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    const std::size_t first = layout.first_sites[tile];
    const std::size_t last = layout.first_sites[tile + 1];
    const std::uint32_t width = layout.tiles[tile].width;
    parallel_blocks(last - first, 65536, [&](std::size_t begin, std::size_t end) {
      std::size_t under = first + begin;
      for (std::size_t site = first + begin; site < first + end; ++site) {
        while (under < last && texels[under] < texels[site] + width) ++under;
        below[site] = under < last && texels[under] == texels[site] + width ? static_cast<Site>(under) : no_site;
      }
    });
  }
  return below;
}

std::vector<Site> covered_sites(const Layout& layout, std::size_t tile) {
  std::vector<Site> sites(layout.tiles[tile].texel_count(), no_site);
  const Site first = layout.first_sites[tile];
  parallel_for(
      layout.first_sites[tile + 1] - first,
      [&](std::size_t i) { sites[layout.texels[first + i]] = static_cast<Site>(first + i); }, 65536);
  return sites;
}

}  // namespace patina
