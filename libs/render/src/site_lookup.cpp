#include "site_lookup.h"

namespace patina {

SiteLookup::SiteLookup(const SurfaceMap& surface) : surface_(surface) {
  for (std::size_t tile = 0; tile < surface.layout->tiles.size(); ++tile) {
    tiles_.push_back(filled_sites(*surface.layout, tile));
  }
}

SiteBlend SiteLookup::at(std::size_t tile, const V2f& uv, Detail detail) const {
  const int width = surface_.layout->tiles[tile].width;
  const int height = surface_.layout->tiles[tile].height;
  const V2f point(saturate(uv.x) * width, saturate(1 - uv.y) * height);
  const int x = std::min(static_cast<int>(point.x), width - 1);
  const int y = std::min(static_cast<int>(point.y), height - 1);
  const V2f offset(point.x - x - 0.5F, point.y - y - 0.5F);
  const int other_x = std::clamp(offset.x < 0 ? x - 1 : x + 1, 0, width - 1);
  const int other_y = std::clamp(offset.y < 0 ? y - 1 : y + 1, 0, height - 1);
  const auto site_at = [&](int column, int row) {
    return tiles_[tile][static_cast<std::size_t>(row) * width + column];
  };

  const Site own = site_at(x, y);
  if (own == no_site || detail == Detail::nearest) return {{own}, {1}};
  // From a site to the next texel, if that is its neighbour on the surface; else it stays where it is.
  const auto step = [&](Site from, Site to, bool is_back, std::uint8_t join) {
    const bool is_joined = (surface_.joins[is_back ? to : from] & join) != 0;
    return is_joined && surface_.parts[to] == surface_.parts[own] ? to : from;
  };
  const Site beside = step(own, site_at(other_x, y), offset.x < 0, joins_right);
  const Site over = step(own, site_at(x, other_y), offset.y < 0, joins_below);
  const Site corner = site_at(other_x, other_y);
  const Site across = beside != own ? step(beside, corner, offset.y < 0, joins_below)
                      : over != own ? step(over, corner, offset.x < 0, joins_right)
                                    : own;
  const float s = std::abs(offset.x);
  const float t = std::abs(offset.y);
  return {{own, beside, over, across}, {(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t}};
}

}  // namespace patina
