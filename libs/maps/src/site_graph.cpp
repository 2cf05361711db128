#include "patina/maps/site_graph.h"

#include <algorithm>
#include <numeric>

#include "patina/core/parallel.h"

namespace patina {
namespace {

using GraphEdge = std::pair<Site, Site>;

struct ImageNeighbours {
  std::vector<Site> above;
  std::vector<Site> below;
};

ImageNeighbours image_neighbours(const SurfaceMap& surface) {
  ImageNeighbours found{std::vector<Site>(surface.site_count(), no_site), sites_below(*surface.layout)};
  parallel_for(surface.site_count(), [&](std::size_t site) {
    if ((surface.joins[site] & joins_below) == 0) found.below[site] = no_site;
    if (found.below[site] != no_site) found.above[found.below[site]] = static_cast<Site>(site);
  });
  return found;
}

/// Each link in both directions, sorted.
std::vector<GraphEdge> seam_edges(const SurfaceMap& surface) {
  std::vector<GraphEdge> edges;
  for (Site site = 0; site < surface.links.size(); ++site) {
    const Site other = surface.links[site];
    if (other == no_site || other == site) continue;
    edges.emplace_back(site, other);
    edges.emplace_back(other, site);
  }
  std::sort(edges.begin(), edges.end());
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

}  // namespace

SiteGraph build_site_graph(const SurfaceMap& surface) {
  const std::size_t count = surface.site_count();
  ImageNeighbours image;
  std::vector<GraphEdge> seams;
  parallel_invoke([&] { image = image_neighbours(surface); }, [&] { seams = seam_edges(surface); });

  const auto joins_next = [&](std::size_t site) {
    return site + 1 < count && (surface.joins[site] & joins_right) != 0;
  };
  const auto for_each_edge = [&](const auto& visit) {
    parallel_blocks(count, 65536, [&](std::size_t begin, std::size_t end) {
      auto seam = std::lower_bound(seams.begin(), seams.end(), GraphEdge(begin, 0));
      for (Site site = static_cast<Site>(begin); site < end; ++site) {
        const std::array<Site, 4> sides{site > 0 && joins_next(site - 1) ? site - 1 : no_site,
                                        joins_next(site) ? site + 1 : no_site, image.above[site], image.below[site]};
        std::size_t rank = 0;
        for (const Site side : sides) {
          if (side != no_site) visit(site, rank++, side);
        }
        for (; seam != seams.end() && seam->first == site; ++seam) {
          if (std::find(sides.begin(), sides.end(), seam->second) == sides.end()) visit(site, rank++, seam->second);
        }
      }
    });
  };

  SiteGraph graph;
  graph.offsets.resize(count + 1);
  for_each_edge([&](Site site, std::size_t rank, Site /*other*/) { graph.offsets[site + 1] = rank + 1; });
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  graph.targets.resize(graph.offsets.back());
  for_each_edge([&](Site site, std::size_t rank, Site other) { graph.targets[graph.offsets[site] + rank] = other; });
  return graph;
}

}  // namespace patina
