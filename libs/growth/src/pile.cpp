#include "pile.h"

#include <hwy/cache_control.h>

#include <numeric>

#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "poisson.h"

namespace patina {
namespace {

/// Each particle of a sweep falls in a random turn, and those of a turn in the order of their sites. So few fall in one
/// that they seldom meet, and the result has the statistics of a wholly random order.
constexpr std::size_t turns_per_sweep = 128;
constexpr std::size_t deposit_chunk = 65'536;

}  // namespace

Pile::Pile(const StepCells& cells, std::vector<float> start, bool sticks)
    : heights(std::move(start)), graph_(cells.graph()), keys_(cells.keys()), sticks_(sticks), on_rim_(keys_.size()) {
  parallel_for(keys_.size(), [&](std::size_t site) {
    for (const Site other : graph_.neighbours(site)) on_rim_[site] |= other / deposit_chunk != site / deposit_chunk;
  });
}

/// Chunks of sites go in parallel. Particles that could touch another chunk wait, and then fall in order.
void Pile::sweep(std::uint32_t number, const std::vector<float>& weights) {
  std::vector<std::vector<Site>> waiting(keys_.size() / deposit_chunk + 1);
  parallel_blocks(keys_.size(), deposit_chunk, [&](std::size_t begin, std::size_t end) {
    const std::vector<Site> sites = in_turns(draw(begin, end, number, weights), number);
    for (std::size_t i = 0; i < sites.size(); ++i) {
      // A random order would miss the cache at every step.
      if (i + 16 < sites.size()) {
        hwy::Prefetch(&graph_.offsets[sites[i + 16]]);
        hwy::Prefetch(&heights[sites[i + 16]]);
        hwy::Prefetch(graph_.neighbours(sites[i + 8]).data());
      }
      on_rim_[sites[i]] != 0 ? waiting[begin / deposit_chunk].push_back(sites[i]) : drop(sites[i], number);
    }
  });
  for (const std::vector<Site>& sites : waiting) {
    for (const Site site : sites) drop(site, number);
  }
}

/// The site of each particle that falls on a chunk, in the order of the sites.
std::vector<Site> Pile::draw(std::size_t begin, std::size_t end, std::uint32_t sweep,
                             const std::vector<float>& weights) const {
  std::vector<float> counts(end - begin);
  draw_poisson(keys_.subspan(begin, end - begin), sweep, &weights[begin], particles_per_sweep, counts.data());
  std::size_t total = 0;
  for (const float count : counts) total += static_cast<int>(count);
  // Writing a few whether or not they are needed spares a branch that can't be predicted.
  constexpr int usual = 4;
  std::vector<Site> sites(total + usual);
  Site* next = sites.data();
  for (auto site = static_cast<Site>(begin); site < end; ++site) {
    const int count = static_cast<int>(counts[site - begin]);
    std::fill_n(next, usual, site);
    if (count > usual) std::fill_n(next, count, site);
    next += count;
  }
  sites.resize(total);
  return sites;
}

/// The same particles, sorted by their turns.
std::vector<Site> Pile::in_turns(const std::vector<Site>& sites, std::uint32_t sweep) const {
  std::vector<std::uint8_t> turns(sites.size());
  std::array<std::size_t, turns_per_sweep + 1> starts{};
  std::uint32_t earlier = 0;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    earlier = (earlier + 1) * static_cast<std::uint32_t>(i > 0 && sites[i] == sites[i - 1]);
    turns[i] = mix_bits(keys_[sites[i]] - sweep + (earlier << 20)) % turns_per_sweep;
    ++starts[turns[i] + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Site> sorted(sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i) sorted[starts[turns[i]]++] = sites[i];
  return sorted;
}

void Pile::drop(Site site, std::uint32_t sweep) {
  const std::span<const Site> neighbours = graph_.neighbours(site);
  if (sticks_) {
    float height = heights[site] + 1;
    for (const Site other : neighbours) height = std::max(height, heights[other]);
    heights[site] = height;
    return;
  }
  // The site wins a tie. Among equal neighbours the search's random start decides, so that nothing drifts.
  std::size_t next = std::uint64_t{mix_bits(keys_[site] + sweep)} * neighbours.size() >> 32;
  Site lowest = site;
  float least = heights[site];
  for (std::size_t i = 0; i < neighbours.size(); ++i) {
    const Site other = neighbours[next];
    lowest = heights[other] < least ? other : lowest;
    least = std::min(least, heights[other]);
    next = next + 1 == neighbours.size() ? 0 : next + 1;
  }
  heights[lowest] = least + 1;
}

}  // namespace patina
