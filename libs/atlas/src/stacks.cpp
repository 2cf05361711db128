#include "patina/atlas/stacks.h"

#include "copies.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "seams.h"
#include "texel_space.h"

namespace patina {
namespace {

/// Which of `total` places is the one for a pass, of which there are at most `passes`.
std::size_t place_for(std::size_t pass, std::size_t total, std::size_t passes) {
  const std::size_t taken = std::min(total, passes);
  return (2 * (pass % taken) + 1) * total / (2 * taken);
}

/// Calls `visit(site, point, holds_centre)` for each triangle that touches each site's texel.
template <class Visit>
void for_each_touch(const Mesh& mesh, const Atlas& atlas, const Layout& layout, const Visit& visit) {
  for (std::size_t index = 0; index < atlas.tiles.size(); ++index) {
    const Tile& tile = atlas.tiles[index];
    const std::vector<Site> sites = covered_sites(layout, index);
    for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
      if (!owns_texels(mesh, t) || mesh.triangle_tiles[t] != index) continue;
      const PlaneTriangle plane = in_texels(mesh, atlas, t);
      const V2d first = plane.corners[1] - plane.corners[0];
      const V2d second = plane.corners[2] - plane.corners[0];
      const CellRange rows = plane.rows(tile.height);
      for (int y = rows.begin; y < rows.end && first.cross(second) != 0; ++y) {
        const CellRange columns = cells_of(plane.span(y, y + 1), tile.width);
        for (int x = columns.begin; x < columns.end; ++x) {
          const V2d offset = V2d(x + 0.5, y + 0.5) - plane.corners[0];
          const V2d weights = V2d(offset.cross(second), first.cross(offset)) / first.cross(second);
          const V3d held(std::max(weights.x, 0.0), std::max(weights.y, 0.0), std::max(1 - weights.x - weights.y, 0.0));
          const Site site = sites[static_cast<std::size_t>(y) * tile.width + x];
          if (site == no_site) continue;
          visit(site, SurfacePoint{t, V2f(V2d(held.x, held.y) / held.dot(V3d(1)))},
                std::min({held.x, held.y, held.z}) > 1e-6);
        }
      }
    }
  }
}

/// The places of each site: the triangles that hold its centre, or else those that touch it, and its part's copies.
class Places {
 public:
  Places(const Mesh& mesh, const Atlas& atlas, const Raster& raster, bool may_overlap)
      : mesh_(mesh), atlas_(atlas), raster_(raster), instances_(mesh.parts.size()) {
    for (std::size_t part = 0; part < mesh.parts.size(); ++part) {
      std::vector<std::size_t>& all = instances_[texel_owner(mesh.parts, part)];
      all.push_back(part);
      passes = std::max(passes, all.size());
    }
    if (may_overlap) {
      counts_.resize(raster.points.size());
      for_each_touch(mesh, atlas, *raster.map.layout, [&](Site site, const SurfacePoint&, bool holds_centre) {
        ++counts_[site][holds_centre ? 0 : 1];
        passes = std::max<std::size_t>(passes, counts_[site][0]);
      });
    }
    passes = std::min<std::size_t>(passes, max_stacked_places);
  }

  /// How many of the passes give the site a place of its own.
  std::size_t count(Site site) const {
    return std::min(passes, std::max<std::size_t>(stacked(site), instances_[raster_.map.parts[site]].size()));
  }

  std::vector<SurfacePoint> points(std::size_t pass) const {
    std::vector<SurfacePoint> points = raster_.points;
    if (!counts_.empty()) {
      std::vector<std::uint32_t> seen(points.size());
      for_each_touch(mesh_, atlas_, *raster_.map.layout, [&](Site site, const SurfacePoint& point, bool holds_centre) {
        if (holds_centre == (counts_[site][0] > 0) && seen[site]++ == place_for(pass, stacked(site), passes))
          points[site] = point;
      });
    }
    const Counterparts counterparts(mesh_);
    parallel_for(points.size(), [&](std::size_t site) {
      SurfacePoint& point = points[site];
      const std::vector<std::size_t>& all = instances_[mesh_.triangle_parts[point.triangle]];
      if (all.size() < 2) return;
      if (const auto match = counterparts.in_part(all[place_for(pass, all.size(), passes)], point.triangle)) {
        point = {match->triangle, match->is_turned ? V2f(point.weights.y, point.weights.x) : point.weights};
      }
    });
    return points;
  }

  std::size_t passes = 1;

 private:
  std::size_t stacked(Site site) const { return counts_.empty() ? 1 : counts_[site][counts_[site][0] > 0 ? 0 : 1]; }

  const Mesh& mesh_;
  const Atlas& atlas_;
  const Raster& raster_;
  std::vector<std::vector<std::size_t>> instances_;   ///< by the part that owns their texels
  std::vector<std::array<std::uint32_t, 2>> counts_;  ///< of the triangles that hold a site's centre, and of the rest
};

}  // namespace

SurfaceMap bake_mean(const Mesh& mesh, const Atlas& atlas, Raster raster, bool may_overlap,
                     const std::function<SurfaceMap(Raster)>& bake) {
  const Places places(mesh, atlas, raster, may_overlap);
  if (places.passes == 1) return bake(std::move(raster));
  SurfaceMap mean;
  for (std::size_t pass = 0; pass < places.passes; ++pass) {
    Raster moved{raster.map, places.points(pass)};
    interpolate_attributes(mesh, moved);
    SurfaceMap baked = bake(std::move(moved));
    if (pass == 0) {
      mean = std::move(baked);
      continue;
    }
    for (auto& [name, values] : mean.channels) {
      // A part's number has no mean.
      if (raster.map.channels.contains(name) || name == "runoff_part.Y") continue;
      const std::vector<float>& more = baked.channel(name);
      for (Site site = 0; site < values.size(); ++site) {
        if (pass < places.count(site)) values[site] = mix(values[site], more[site], 1.0F / (pass + 1));
      }
    }
  }
  for (const auto& [name, values] : raster.map.channels) mean.channels[name] = values;
  mean.parts = raster.map.parts;
  return mean;
}

}  // namespace patina
