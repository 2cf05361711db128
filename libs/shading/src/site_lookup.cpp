#include "patina/shading/site_lookup.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// A texel, and a point's offset from its centre.
struct TexelPlace {
  Imath::V2i texel;
  V2f offset;

  TexelPlace(const Tile& tile, const V2f& uv) {
    const V2f point(saturate(uv.x) * tile.width, saturate(1 - uv.y) * tile.height);
    texel = {std::min(static_cast<int>(point.x), tile.width - 1), std::min(static_cast<int>(point.y), tile.height - 1)};
    offset = point - V2f(texel) - V2f(0.5F);
  }
};

}  // namespace

SiteLookup::SiteLookup(const SurfaceMap& surface)
    : surface_(surface), positions_(surface.vectors("position")), starts_square_(surface.site_count()) {
  for (std::size_t tile = 0; tile < surface.layout->tiles.size(); ++tile) {
    const Layout& layout = *surface.layout;
    const std::vector<Site>& sites = tiles_.emplace_back(filled_sites(layout, tile));
    parallel_for(layout.first_sites[tile + 1] - layout.first_sites[tile], [&](std::size_t i) {
      const std::size_t site = layout.first_sites[tile] + i;
      if (surface.joins[site] != (joins_right | joins_below)) return;
      const Site below = sites[layout.texels[site] + layout.tiles[tile].width];
      const auto is_own = [&](std::size_t other) { return surface.parts[other] == surface.parts[site]; };
      starts_square_[site] = (surface.joins[site + 1] & joins_below) != 0 &&
                             (surface.joins[below] & joins_right) != 0 && is_own(site + 1) && is_own(below) &&
                             is_own(below + 1);
    });
  }
}

Site SiteLookup::nearest(std::size_t tile, const V2f& uv) const {
  const Tile& size = surface_.layout->tiles[tile];
  const Imath::V2i texel = TexelPlace(size, uv).texel;
  return tiles_[tile][static_cast<std::size_t>(texel.y) * size.width + texel.x];
}

SiteBlend SiteLookup::at(std::size_t tile, const V2f& uv, V2f shift) const {
  const Tile& size = surface_.layout->tiles[tile];
  const Imath::V2i last(size.width - 1, size.height - 1);
  TexelPlace place(size, uv);
  const auto site_at = [&](const Imath::V2i& texel) {
    return tiles_[tile][static_cast<std::size_t>(texel.y) * size.width + texel.x];
  };
  Site own = site_at(place.texel);
  if (own == no_site) return {{own}, {1}};
  const auto weights_at = [](float s, float t) {
    return std::array{(1 - s) * (1 - t), s * (1 - t), (1 - s) * t, s * t};
  };

  // Most points lie well inside a chart.
  if (const V2f to = place.offset + shift; std::abs(to.x) < 1 && std::abs(to.y) < 1) {
    const Imath::V2i back(to.x < 0 ? 1 : 0, to.y < 0 ? 1 : 0);
    const Imath::V2i corner = place.texel - back;
    if (corner.x >= 0 && corner.y >= 0 && corner.y < last.y) {
      const Site first = site_at(corner);
      const Site below = site_at({corner.x, corner.y + 1});
      const bool is_covered =
          surface_.layout->texels[first] == static_cast<std::uint32_t>(corner.y * size.width + corner.x);
      if (is_covered && starts_square_[first] != 0)
        return {{first, first + 1, below, below + 1}, weights_at(to.x + back.x, to.y + back.y)};
    }
  }

  // To the next texel on the point's side, if that is the site's neighbour on the surface; else it stays where it is.
  const auto step = [&](Site from, Imath::V2i& texel, int axis) {
    const bool is_back = place.offset[axis] < 0;
    texel[axis] = std::clamp(texel[axis] + (is_back ? -1 : 1), 0, last[axis]);
    const Site to = site_at(texel);
    const bool is_joined = (surface_.joins[is_back ? to : from] & (axis == 0 ? joins_right : joins_below)) != 0;
    return is_joined && surface_.parts[to] == surface_.parts[from] ? to : from;
  };
  for (int axis = 0; axis < 2; ++axis) {
    float& offset = place.offset[axis];
    offset += std::clamp(shift[axis], -1.0F, 1.0F);
    if (std::abs(offset) <= 0.5F) continue;
    Imath::V2i texel = place.texel;
    const Site next = step(own, texel, axis);
    offset = next == own ? 0 : offset - std::copysign(1.0F, offset);
    if (next != own) place.texel = texel;
    own = next;
  }
  std::array<Imath::V2i, 2> texels{place.texel, place.texel};
  const Site beside = step(own, texels[0], 0);
  const Site over = step(own, texels[1], 1);
  const Site across = beside != own ? step(beside, texels[0], 1) : over != own ? step(over, texels[1], 0) : own;
  return {{own, beside, over, across}, weights_at(std::abs(place.offset.x), std::abs(place.offset.y))};
}

SiteGrid SiteLookup::grid(std::size_t tile, const V2f& uv, float texels, float footprint_m, int most_a_side) const {
  const auto side = static_cast<int>(std::lround(std::min<float>(texels, std::min(most_a_side, SiteGrid::widest))));
  const Tile& size = surface_.layout->tiles[tile];
  const V2f stride = V2f(texels / side) / V2f(size.width, size.height);
  const Site middle = nearest(tile, uv);
  SiteGrid grid;
  grid.count = static_cast<std::size_t>(side) * side;
  for (int i = 0; i < side * side; ++i) {
    const Imath::V2i cell(i % side, i / side);
    const Site site = nearest(tile, uv + stride * (V2f(cell) - V2f((side - 1) / 2.0F)));
    const bool is_near =
        surface_.parts[site] == surface_.parts[middle] &&
        (vector_at(positions_, site) - vector_at(positions_, middle)).length2() < square(2 * footprint_m);
    grid.sites[i] = is_near ? site : middle;
  }
  return grid;
}

}  // namespace patina
