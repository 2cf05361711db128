// The share of a sky that a site sees is traced on a coarse lattice of texels, and then on ever finer ones, but only
// where the sites around leave it in doubt. Directions are fixed in the model's space, not about each normal, so the
// rays of a packet are parallel, and Embree can cull for all of them at once.
#include "visibility.h"

#include <Imath/ImathBox.h>

#include "patina/core/parallel.h"
#include "site_packet.h"

namespace patina {
namespace {

/// The share of a site that no direction of the sky is in front of.
constexpr float unknown_share = -1;
constexpr int coarsest_step = 4;

/// A lattice that doubles the texels that are known. Each new one has known ones at ±`reach`, and at right angles.
struct Refinement {
  Imath::V2i first;   ///< a texel of it
  Imath::V2i second;  ///< one in another row, or the same
  int step;           ///< by which both repeat
  Imath::V2i reach;   ///< 0 on the coarsest lattice
};
const std::array<Refinement, 5> refinements{{{{0, 0}, {0, 0}, coarsest_step, {0, 0}},
                                             {{2, 2}, {2, 2}, 4, {2, 2}},
                                             {{2, 0}, {0, 2}, 4, {2, 0}},
                                             {{1, 1}, {1, 1}, 2, {1, 1}},
                                             {{1, 0}, {0, 1}, 2, {1, 0}}}};

struct ShareEstimate {
  float share = unknown_share;
  float doubt = unlimited;
};

struct DoubtfulSite {
  V3f position;
  Site site;
  float estimate;
};

/// Orders the sites so that each packet of them is compact in space, which a run of texels is not where a chart ends.
void cluster_into_packets(std::span<DoubtfulSite> sites) {
  if (sites.size() <= packet_size) return;
  Imath::Box3f bounds;
  for (const DoubtfulSite& each : sites) bounds.extendBy(each.position);
  const int axis = static_cast<int>(bounds.majorAxis());
  const std::size_t half = (sites.size() + 2 * packet_size - 1) / (2 * packet_size) * packet_size;
  std::ranges::nth_element(sites, sites.begin() + half, {},
                           [axis](const DoubtfulSite& each) { return each.position[axis]; });
  cluster_into_packets(sites.first(half));
  cluster_into_packets(sites.subspan(half));
}

/// What each site would get if nothing stood in the way.
std::vector<float> unshaded_sums(const Baking& baking, const Sky& sky) {
  std::vector<float> sums(baking.site_count(), 1);
  if (sky.scale == SkyScale::unshaded_site) return sums;
  const std::vector<SkySample> samples = sample_sky(sky, 4 * sky.samples);
  parallel_blocks(sums.size(), 64 * packet_size, [&](std::size_t begin, std::size_t end) {
    SitePacket packet;
    for (std::size_t first = begin; first < end; first += packet_size) {
      const std::size_t count = std::min<std::size_t>(packet_size, end - first);
      for (std::size_t lane = 0; lane < count; ++lane) packet.set(lane, {V3f(0), V3f(0)}, baking.normal(first + lane));
      std::copy_n(sum_unshaded(packet, samples).begin(), count, &sums[first]);
    }
  });
  return sums;
}

/// The difference between two shares that sampling explains.
float sampling_noise(const Sky& sky) {
  return 1.35F * std::pow(static_cast<float>(sky.samples), -0.75F);
}

/// Finds the open shares of one tile's sites.
class TileShares {
 public:
  TileShares(const Baking& baking, const Tracer& tracer, const Sky& sky, std::size_t tile,
             std::span<const float> unshaded, std::span<float> shares)
      : baking_(baking),
        tracer_(tracer),
        tile_(baking.map.layout->tiles[tile]),
        sites_(covered_sites(*baking.map.layout, tile)),
        areas_(baking.map.channel("area.Y")),
        unshaded_(unshaded),
        shares_(shares),
        noise_(sampling_noise(sky)) {}

  void refine(const Refinement& lattice, std::span<const SkySample> samples) {
    constexpr int rows_a_block = 128;
    parallel_blocks(tile_.height, rows_a_block, [&](std::size_t begin, std::size_t end) {
      std::vector<DoubtfulSite> doubtful;
      for (auto y = static_cast<int>(begin); y < static_cast<int>(end); ++y) {
        const Imath::V2i& start = y % lattice.step == lattice.first.y ? lattice.first : lattice.second;
        if (y % lattice.step != start.y) continue;
        for (int x = start.x; x < tile_.width; x += lattice.step) {
          const Site site = site_at({x, y});
          if (site == no_site || unshaded_[site] == 0) continue;
          const auto [share, doubt] = estimate(site, {x, y}, lattice.reach);
          shares_[site] = share;
          // A wall gets little rain, so an error in its share counts for less.
          if (square(doubt) * unshaded_[site] > square(noise_))
            doubtful.push_back({baking_.position(site), site, share});
        }
      }
      cluster_into_packets(doubtful);
      parallel_blocks(doubtful.size(), packet_size, [&](std::size_t first, std::size_t last) {
        trace(std::span(doubtful).subspan(first, last - first), samples);
      });
    });
  }

 private:
  Site site_at(const Imath::V2i& texel) const {
    const bool is_inside = texel.x >= 0 && texel.y >= 0 && texel.x < tile_.width && texel.y < tile_.height;
    return is_inside ? sites_[static_cast<std::size_t>(texel.y) * tile_.width + texel.x] : no_site;
  }

  Site known_at(const Imath::V2i& texel) const {
    const Site site = site_at(texel);
    return site != no_site && shares_[site] != unknown_share ? site : no_site;
  }

  /// From the pairs of known sites that it lies between. It is in doubt as far as they disagree, the share is steep,
  /// or the surface turns.
  ShareEstimate estimate(Site site, const Imath::V2i& texel, const Imath::V2i& reach) const {
    if (reach == Imath::V2i(0)) return {};
    const Imath::V2i across(-reach.y, reach.x);
    const std::array around{known_at(texel + reach), known_at(texel - reach), known_at(texel + across),
                            known_at(texel - across)};
    std::array<ShareEstimate, 2> pairs{between(site, around[0], around[1]), between(site, around[2], around[3])};
    if (pairs[1].doubt < pairs[0].doubt) std::swap(pairs[0], pairs[1]);
    const auto& [best, other] = pairs;
    if (best.share == unknown_share) return reach.x == 1 ? beside(site, around) : ShareEstimate{};
    if (other.share == unknown_share) return {best.share, 1.5F * best.doubt};
    return {mix(best.share, other.share, best.doubt / (best.doubt + other.doubt + 1e-9F)),
            best.doubt + 0.5F * std::abs(best.share - other.share)};
  }

  ShareEstimate between(Site site, Site a, Site b) const {
    if (a == no_site || b == no_site) return {};
    const V3f from = baking_.position(a);
    const V3f to = baking_.position(b);
    // Neighbours in the image may lie in different charts.
    if ((baking_.position(site) - (from + to) / 2).length2() > 0.1F * (to - from).length2()) return {};
    const V3f turn = baking_.normal(site) - (baking_.normal(a) + baking_.normal(b)) / 2;
    return {(shares_[a] + shares_[b]) / 2, 0.15F * std::abs(shares_[a] - shares_[b]) + doubt_of_turn(turn, a)};
  }

  /// At a chart's border, from the neighbours on one side.
  ShareEstimate beside(Site site, const std::array<Site, 4>& around) const {
    ShareEstimate best;
    for (const Site other : around) {
      if (other == no_site) continue;
      const float texel_m2 = std::max(areas_[site], areas_[other]);
      if ((baking_.position(other) - baking_.position(site)).length2() > 6 * texel_m2) continue;
      const float doubt = doubt_of_turn(baking_.normal(site) - baking_.normal(other), other) +
                          0.15F * shares_[other] * (1 - shares_[other]);
      if (doubt < best.doubt) best = {shares_[other], doubt};
    }
    return best;
  }

  /// In the open, a turn seldom brings anything into view.
  float doubt_of_turn(const V3f& turn, Site known) const {
    return 0.25F * std::sqrt(turn.length2()) * std::min(1.0F, 0.4F + 3 * (1 - shares_[known]));
  }

  void trace(std::span<const DoubtfulSite> sites, std::span<const SkySample> samples) {
    SitePacket packet;
    for (std::size_t lane = 0; lane < sites.size(); ++lane)
      packet.set(lane, baking_.footing(sites[lane].site), baking_.normal(sites[lane].site));
    const auto [open, unshaded] = sum_samples(tracer_, packet, samples);
    for (std::size_t lane = 0; lane < sites.size(); ++lane) {
      if (unshaded[lane] == 0) continue;
      const float traced = open[lane] / unshaded[lane];
      // An estimate that differs by no more than sampling explains comes from other directions, and is as good.
      const float estimate = sites[lane].estimate;
      const bool is_plain = traced == 0 || traced == 1 || estimate == unknown_share;
      const float trust = is_plain ? 0 : smoothstep(3 * noise_, noise_, std::abs(traced - estimate)) / 2;
      shares_[sites[lane].site] = mix(traced, estimate, trust);
    }
  }

  const Baking& baking_;
  const Tracer& tracer_;
  const Tile& tile_;
  std::vector<Site> sites_;  ///< by texel
  std::span<const float> areas_;
  std::span<const float> unshaded_;
  std::span<float> shares_;
  float noise_;
};

}  // namespace

std::vector<SkySample> sample_sky(const Sky& sky, int count, int shift) {
  // The shifts follow the plastic number's sequence (Roberts 2018).
  const double along = std::fmod(0.5 + 0.7548776662 * shift, 1.0);
  const double around = 0.5698402910 * shift;
  std::vector<SkySample> samples(count);
  float on_flat_top = 0;
  for (int i = 0; i < count; ++i) {
    samples[i] = sky.sample_at(static_cast<float>((i + along) / count),
                               static_cast<float>(std::fmod((i + 0.5) * std::numbers::phi + around, 1.0)));
    on_flat_top += samples[i].weight * std::max(samples[i].direction.y, 0.0F);
  }
  for (SkySample& each : samples) each.weight = on_flat_top > 0 ? each.weight / on_flat_top : 0;
  return samples;
}

std::vector<float> gather_sky(Baking& baking, const Sky& sky) {
  const Layout& layout = *baking.map.layout;
  std::vector<float> sums = unshaded_sums(baking, sky);
  std::vector<float> shares(sums.size(), unknown_share);
  for (std::size_t tile = 0; tile < layout.tiles.size(); ++tile) {
    TileShares tile_shares(baking, baking.tracer(), sky, tile, sums, shares);
    for (int level = 0; level < std::ssize(refinements); ++level) {
      // Few others lean on the sites of the last two lattices.
      const int count = refinements[level].reach.x == 1 ? (sky.samples + 1) / 2 : sky.samples;
      tile_shares.refine(refinements[level], sample_sky(sky, count, level));
      const double done = static_cast<double>(tile) + (level + 1.0) / std::ssize(refinements);
      baking.journal.progress(sky.task, done / static_cast<double>(layout.tiles.size()));
    }
  }
  // The two sides of a seam lean on different sites, and must not show it.
  const float noise = sampling_noise(sky);
  parallel_for(sums.size(), [&](std::size_t site) {
    float share = std::max(shares[site], 0.0F);
    if (const Site other = baking.map.links[site]; other != no_site && shares[other] != unknown_share) {
      share = mix(share, shares[other],
                  0.35F * smoothstep(2 * noise, noise, std::abs(shares[other] - share)) *
                      smoothstep(0.92F, 0.98F, baking.normal(site).dot(baking.normal(other))));
    }
    sums[site] *= share;
  });
  return sums;
}

}  // namespace patina
