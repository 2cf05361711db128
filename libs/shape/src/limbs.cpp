// The surface is cut into bands by its distance from the ground. A ring is all of a band that the surface beyond it
// joins together, so the rings form a tree: the join tree of Carr, Snoeyink and Axen (2003). A ring round a tail is
// narrow, while one that takes in four legs is as wide as the beast, so a leg never snaps.
#include "limbs.h"

#include <numeric>
#include <unordered_map>

#include "patina/core/disjoint_sets.h"

namespace patina {
namespace {

/// Artistic: a limb has at most this share of the model's area, is at least so many of its radii long, and snaps where
/// it has lost this share of its radius.
constexpr double largest_limb = 0.08;
constexpr double shortest_limb = 3;
constexpr double snapping_loss = 0.35;

constexpr double bands_a_diagonal = 200;

}  // namespace

Limbs::Limbs(const SurfaceMap& surface, const Supports& supports)
    : surface_(surface), site_rings_(surface.site_count(), no_ring) {
  const std::vector<float>& areas = surface.channel("area.Y");
  const double texel_m = std::sqrt(std::accumulate(areas.begin(), areas.end(), 1e-18) / areas.size());
  const auto band_steps =
      static_cast<std::uint32_t>(std::clamp(surface.header.diagonal_m() / bands_a_diagonal / texel_m, 3.0, 1e4));
  const std::vector<Supports::Visit> walk = supports.walk_from_ground();
  DisjointSets pieces(areas.size());
  std::vector<bool> are_joined(areas.size());
  std::size_t first_outer = 0;
  for (auto first = walk.rbegin(); first != walk.rend();) {
    const auto last = std::find_if(first, walk.rend(), [&](const Supports::Visit& visit) {
      return visit.steps / band_steps != first->steps / band_steps;
    });
    for (auto visit = first; visit != last; ++visit) {
      are_joined[visit->site] = true;
      supports.for_each_neighbour(visit->site, [&](Site other) {
        if (are_joined[other]) pieces.unite(visit->site, other);
      });
    }
    const std::size_t first_own = rings_.size();
    std::unordered_map<std::size_t, std::uint32_t> rings_of_pieces;
    for (; first != last; ++first) {
      const auto [entry, is_new] = rings_of_pieces.try_emplace(pieces.find(first->site), rings_.size());
      if (is_new) rings_.push_back({first->site});
      site_rings_[first->site] = entry->second;
    }
    for (; first_outer < first_own; ++first_outer) {
      const auto inner = rings_of_pieces.find(pieces.find(rings_[first_outer].site));
      if (inner != rings_of_pieces.end()) rings_[first_outer].inner = inner->second;
    }
  }
  measure_rings(band_steps * texel_m);
}

void Limbs::measure_rings(double band_m) {
  const SiteVectors positions = surface_.vectors("position");
  const std::vector<float>& areas = surface_.channel("area.Y");
  std::vector<double> squares(rings_.size());
  double whole_area = 0;
  for (Site site = 0; site < areas.size(); ++site) {
    const V3d position(vector_at(positions, site));
    rings_[site_rings_[site]].area += areas[site];
    rings_[site_rings_[site]].centre += position * areas[site];
    squares[site_rings_[site]] += position.length2() * areas[site];
    whole_area += areas[site];
  }
  for (std::size_t i = 0; i < rings_.size(); ++i) {
    Ring& ring = rings_[i];
    ring.area += 1e-30;
    ring.centre /= ring.area;
    // Where two fronts meet on a broad face there are specks of rings, which are no limbs.
    ring.radius_m = std::sqrt(std::max(squares[i] / ring.area - ring.centre.length2(), band_m * band_m / 4));
    ring.carried_area += ring.area;
    if (ring.inner == no_ring) continue;
    rings_[ring.inner].carried_area += ring.carried_area;
    ring.can_snap = ring.carried_area < largest_limb * whole_area &&
                    ring.carried_area > 2 * pi * shortest_limb * ring.radius_m * ring.radius_m;
  }
}

std::vector<std::optional<Stump>> Limbs::stumps(const std::function<float(Site)>& loss_m) const {
  const std::vector<float>& areas = surface_.channel("area.Y");
  std::vector<double> lost_volumes(rings_.size());
  for (Site site = 0; site < areas.size(); ++site) {
    if (rings_[site_rings_[site]].can_snap) lost_volumes[site_rings_[site]] += loss_m(site) * areas[site];
  }
  std::vector<std::optional<Stump>> left(rings_.size());
  bool has_any = false;
  for (std::size_t i = rings_.size(); i-- > 0;) {
    const Ring& ring = rings_[i];
    if (ring.inner == no_ring) continue;
    left[i] = left[ring.inner];
    if (left[i] || lost_volumes[i] <= snapping_loss * ring.radius_m * ring.area) continue;
    left[i] = Stump{V3f(ring.centre), V3f(ring.centre - rings_[ring.inner].centre).normalized()};
    has_any = true;
  }
  return has_any ? left : std::vector<std::optional<Stump>>();
}

}  // namespace patina
