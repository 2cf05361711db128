#include "patina/atlas/rasterise.h"
#include "patina/core/parallel.h"
#include "patina/maps/body.h"
#include "patina/maps/coarse_sites.h"
#include "patina/mesh/measures.h"
#include "patina/shading/site_lookup.h"
#include "patina/studio/trials.h"

namespace patina {

SurfaceMap coarsened(const PreparedSurface& surface, std::size_t sites) {
  constexpr int least_side = 32;
  const SurfaceMap& fine = surface.map;
  const double scale = std::sqrt(static_cast<double>(sites) / static_cast<double>(fine.site_count()));
  if (scale > 0.85) return fine;
  Atlas atlas{fine.layout->tiles, fine.header.kept_uvs};
  for (Tile& tile : atlas.tiles) {
    for (int* side : {&tile.width, &tile.height})
      *side = std::max(std::min(*side, least_side), static_cast<int>(*side * scale));
  }
  Raster raster = rasterise(surface.mesh, atlas);

  // A mean would weaken the streaks, which expressions take thresholds of. So each site takes one of the fine ones.
  const SiteLookup lookup(fine);
  std::vector<Site> sources(raster.points.size());
  parallel_for(sources.size(), [&](std::size_t site) {
    const auto& [triangle, weights] = raster.points[site];
    const V2f uv = interpolate(surface.mesh.map_uvs, surface.mesh.triangles[triangle], weights);
    const Site nearest = lookup.nearest(surface.mesh.triangle_tiles[triangle], uv);
    sources[site] = nearest == no_site ? 0 : nearest;
  });
  SurfaceMap& coarse = raster.map;
  for (const auto& [name, values] : fine.channels) {
    const auto [channel, is_baked] = coarse.channels.try_emplace(name, sources.size());
    for (std::size_t site = 0; is_baked && site < sources.size(); ++site) channel->second[site] = values[sources[site]];
  }
  coarse.channels.erase(body_across_channel);  // it counts the fine sites
  coarse.channels[fine_site_channel].assign(sources.begin(), sources.end());
  coarse.header = fine.header;
  coarse.flow = fine.flow;
  return std::move(coarse);
}

}  // namespace patina
