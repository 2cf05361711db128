#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "patina/mesh/topology.h"
#include "seams.h"
#include "texel_space.h"

namespace patina {
namespace {

constexpr double steps_per_texel = 3;
constexpr double inward_texels = 0.01;
// Open edges are one if the gap between them is less than this share of a texel.
constexpr float closed_gap_texels = 0.25F;
// Faces that turn back on each other more sharply than this are the two sides of a sheet.
constexpr float least_facing_cosine = -0.9F;

struct LinkOffer {
  Site from;
  Site to;
};

void add_offer(const LinkOffer& offer, std::vector<LinkOffer>& offers) {
  if (offers.empty() || offers.back().from != offer.from || offers.back().to != offer.to) offers.push_back(offer);
}

/// The first of the sorted values that is not less than `value`. It is quick if that is close to `guess`.
std::size_t lower_bound_near(std::span<const std::uint32_t> values, std::uint32_t value, std::size_t guess) {
  std::size_t low = guess;
  std::size_t high = guess;
  for (std::size_t step = 1; low > 0 && values[low - 1] >= value; step *= 4) low -= std::min(step, low);
  for (std::size_t step = 1; high < values.size() && values[high] < value; step *= 4) {
    high = std::min(high + step, values.size());
  }
  return std::lower_bound(values.begin() + low, values.begin() + high, value) - values.begin();
}

/// An edge as it lies in the map.
class MappedEdge {
 public:
  MappedEdge(const Mesh& mesh, const Atlas& atlas, const ChartTopology& topology, const Raster& raster,
             std::uint32_t edge)
      : topology_(topology), raster_(raster), triangle_(edge / 3), tile_(mesh.triangle_tiles[edge / 3]) {
    const PlaneTriangle plane = in_texels(mesh, atlas, triangle_);
    run_ = plane.corners[next_corner(edge) % 3] - plane.corners[edge % 3];
    const V2d inward = V2d(-run_.y, run_.x).normalized() * std::copysign(inward_texels, plane.signed_area());
    start_ = plane.corners[edge % 3] + inward;
  }

  int step_count() const { return static_cast<int>(run_.length() * steps_per_texel) + 1; }

  /// The site at a share of the way along, or `no_site` if another chart has that texel.
  Site site_at(double share) {
    const Layout& layout = *raster_.map.layout;
    const Tile& tile = layout.tiles[tile_];
    const V2d point = start_ + run_ * share;
    const std::uint32_t texel =
        cells_of({point.y, point.y}, tile.height).begin * tile.width + cells_of({point.x, point.x}, tile.width).begin;
    const Site first = layout.first_sites[tile_];
    const std::span texels(layout.texels.data() + first, layout.first_sites[tile_ + 1] - first);
    last_found_ = lower_bound_near(texels, texel, last_found_);
    if (last_found_ == texels.size() || texels[last_found_] != texel) return no_site;
    const auto site = static_cast<Site>(first + last_found_);
    return topology_.charts[raster_.points[site].triangle] == topology_.charts[triangle_] ? site : no_site;
  }

 private:
  const ChartTopology& topology_;
  const Raster& raster_;
  std::uint32_t triangle_;
  std::size_t tile_;
  V2d start_;
  V2d run_;
  std::size_t last_found_ = 0;
};

/// Runs `produce(i, results)` for each i in parallel, and returns all the results in the order of i.
template <class Result, class Produce>
std::vector<Result> gather_in_order(std::size_t count, const Produce& produce) {
  constexpr std::size_t block = 256;
  std::vector<std::vector<Result>> blocks(count / block + 1);
  parallel_for(
      count, [&](std::size_t i) { produce(i, blocks[i / block]); }, block);
  std::vector<Result> all;
  for (const std::vector<Result>& results : blocks) all.insert(all.end(), results.begin(), results.end());
  return all;
}

std::vector<LinkOffer> seam_offers(const Mesh& mesh, const Atlas& atlas, const ChartTopology& topology,
                                   const Raster& raster) {
  return gather_in_order<LinkOffer>(topology.seams.size(), [&](std::size_t i, std::vector<LinkOffer>& offers) {
    MappedEdge near(mesh, atlas, topology, raster, topology.seams[i].first);
    MappedEdge far(mesh, atlas, topology, raster, topology.seams[i].second);
    const int steps = std::max(near.step_count(), far.step_count());
    for (int step = 0; step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      const LinkOffer offer{near.site_at(share), far.site_at(1 - share)};
      if (offer.from != no_site && offer.to != no_site) add_offer(offer, offers);
    }
  });
}

/// A point on an open edge.
struct RimPoint {
  V3f position;
  std::uint32_t edge;
  Site site;
};

std::vector<RimPoint> rim_points(const Mesh& mesh, const Atlas& atlas, const ChartTopology& topology,
                                 const Raster& raster) {
  return gather_in_order<RimPoint>(topology.open_edges.size(), [&](std::size_t i, std::vector<RimPoint>& points) {
    const std::uint32_t edge = topology.open_edges[i];
    MappedEdge mapped(mesh, atlas, topology, raster, edge);
    const V3f& from = mesh.positions[vertex_at(mesh.triangles, edge)];
    const V3f& to = mesh.positions[vertex_at(mesh.triangles, next_corner(edge))];
    for (int step = 0, steps = mapped.step_count(); step < steps; ++step) {
      const double share = (step + 0.5) / steps;
      const Site site = mapped.site_at(share);
      if (site != no_site) points.push_back({mix(from, to, static_cast<float>(share)), edge, site});
    }
  });
}

/// Whether `point` lies on `edge`, which runs the other way, as the edge of a neighbouring panel does.
bool abuts(const Mesh& mesh, const RimPoint& point, std::uint32_t edge, float gap) {
  const auto position = [&](std::uint32_t corner) { return mesh.positions[vertex_at(mesh.triangles, corner)]; };
  const V3f run = position(next_corner(edge)) - position(edge);
  const V3f own_run = position(next_corner(point.edge)) - position(point.edge);
  const V3f offset = point.position - position(edge);
  return (offset - run * saturate(offset.dot(run) / run.length2())).length() <= gap &&
         run.normalized().dot(own_run.normalized()) < -0.9F &&
         area_vector(mesh, edge / 3).normalized().dot(area_vector(mesh, point.edge / 3).normalized()) >
             least_facing_cosine;
}

std::vector<LinkOffer> rim_offers(const Mesh& mesh, const ChartTopology& topology,
                                  const std::vector<RimPoint>& points) {
  if (points.empty()) return {};
  std::vector<float> sizes(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) sizes[i] = topology.texel_sizes[points[i].edge / 3];
  std::nth_element(sizes.begin(), sizes.begin() + std::ssize(sizes) * 3 / 4, sizes.end());
  const double cell = sizes[sizes.size() * 3 / 4];

  // Each point looks in the eight cells nearest to it, which hold all within half a cell.
  const auto key_of = [&](const V3f& position, const V3d& shift) {
    const auto index = [&](int axis) { return std::llround(std::floor(position[axis] / cell + shift[axis])); };
    return random_bits(0, index(0), index(1), index(2));
  };
  std::vector<std::pair<std::uint32_t, std::uint32_t>> grid(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) grid[i] = {key_of(points[i].position, V3d(0)), i};
  std::sort(grid.begin(), grid.end());

  return gather_in_order<LinkOffer>(points.size(), [&](std::size_t i, std::vector<LinkOffer>& offers) {
    const RimPoint& point = points[i];
    const float gap = closed_gap_texels * topology.texel_sizes[point.edge / 3];
    for (int octant = 0; octant < 8; ++octant) {
      const std::uint32_t key = key_of(point.position, V3d(octant & 1, octant >> 1 & 1, octant >> 2) - V3d(0.5));
      for (auto entry = std::lower_bound(grid.begin(), grid.end(), std::pair(key, 0U));
           entry != grid.end() && entry->first == key; ++entry) {
        const RimPoint& other = points[entry->second];
        if (other.edge / 3 == point.edge / 3 || (other.position - point.position).length() > 2 * cell) continue;
        if (abuts(mesh, point, other.edge, gap)) add_offer({point.site, other.site}, offers);
      }
    }
  });
}

}  // namespace

void link_seams(const Mesh& mesh, const Atlas& atlas, const ChartTopology& topology, Raster& raster) {
  std::vector<Site>& links = raster.map.links;
  links.assign(raster.points.size(), no_site);
  const auto positions = raster.map.vectors("position");
  const auto distance2 = [&](Site a, Site b) {
    return square(positions[0][a] - positions[0][b]) + square(positions[1][a] - positions[1][b]) +
           square(positions[2][a] - positions[2][b]);
  };
  const auto keep_nearer = [&](Site from, Site to) {
    if (from != to && (links[from] == no_site || distance2(from, to) < distance2(from, links[from]))) links[from] = to;
  };
  for (const std::vector<LinkOffer>& offers : {seam_offers(mesh, atlas, topology, raster),
                                               rim_offers(mesh, topology, rim_points(mesh, atlas, topology, raster))}) {
    for (const auto& [from, to] : offers) {
      keep_nearer(from, to);
      keep_nearer(to, from);
    }
  }
}

}  // namespace patina
