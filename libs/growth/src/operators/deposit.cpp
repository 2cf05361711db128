// Random, relaxed and ballistic deposition: Barabási and Stanley, "Fractal Concepts in Surface Growth", 1995.
#include "operator.h"
#include "patina/core/random.h"
#include "poisson.h"

namespace patina {
namespace {

constexpr float max_particles = 10'000;
/// The particles of a sweep fall in the order of their sites. So few fall in one that they seldom meet, and the result
/// has the statistics of a wholly random order.
constexpr float particles_per_sweep = 0.25F;
constexpr std::size_t deposit_chunk = 65'536;

/// Particles that look at their neighbours as they land. Heights are in particles.
class Pile {
 public:
  Pile(const Grains& grains, std::vector<float> start, bool sticks)
      : heights(std::move(start)), graph_(grains.graph()), keys_(grains.keys()), sticks_(sticks), on_rim_(keys_.size()) {
    parallel_for(keys_.size(), [&](std::size_t site) {
      for (const Site other : graph_.neighbours(site)) on_rim_[site] |= other / deposit_chunk != site / deposit_chunk;
    });
  }

  /// Chunks of sites go in parallel. Particles that could touch another chunk wait, and then fall in order.
  void sweep(std::uint32_t number, const std::vector<float>& weights) {
    std::vector<std::vector<Site>> waiting(keys_.size() / deposit_chunk + 1);
    parallel_blocks(keys_.size(), deposit_chunk, [&](std::size_t begin, std::size_t end) {
      constexpr std::size_t run = 1024;
      std::array<float, run> counts;
      std::array<Site, run> hits;
      for (std::size_t first = begin; first < end; first += run) {
        const std::size_t size = std::min(run, end - first);
        draw_poisson(keys_.subspan(first, size), number, &weights[first], particles_per_sweep, counts.data());
        std::size_t hit_count = 0;
        for (Site i = 0; i < size; ++i) {
          hits[hit_count] = i;
          hit_count += counts[i] > 0 ? 1 : 0;
        }
        for (const Site i : std::span(hits).first(hit_count)) {
          const auto site = static_cast<Site>(first + i);
          for (int left = static_cast<int>(counts[i]); left > 0; --left) {
            on_rim_[site] != 0 ? waiting[begin / deposit_chunk].push_back(site) : drop(site, number);
          }
        }
      }
    });
    for (const std::vector<Site>& sites : waiting) {
      for (const Site site : sites) drop(site, number);
    }
  }

  std::vector<float> heights;

 private:
  void drop(Site site, std::uint32_t sweep) {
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

  const SiteGraph& graph_;
  std::span<const std::uint32_t> keys_;
  bool sticks_;
  std::vector<std::uint8_t> on_rim_;
};

struct Deposit : Operator {
  enum class Model { random, relaxed, ballistic };

  LayerChoice choice;
  Thickness thickness;
  Thickness particle{0.5};
  Model model = Model::random;
  LayerId layer = 0;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("thickness", thickness, "the mean thickness that falls").required().range(0, max_thickness_um);
    p.add("particle", particle, "the height of one particle; larger ones make a rougher layer").range(1e-4, 1e4);
    p.add_choice("model", model, {"random", "relaxed", "ballistic"},
                 "a particle stays where it falls, settles to its lowest neighbour, or sticks to the first that it "
                 "passes, which makes a porous layer about three times as high");
  }

  void plan(Planner& planner) override { layer = planner.on_top(choice); }

  float mean_particles() const { return static_cast<float>(thickness.micrometres / particle.micrometres); }

  /// Particles are drawn in batches that each last twice as long as the one before, and a batch arrives evenly. So the
  /// layer grows without jumps, and a great age costs little more than a small one.
  std::vector<float> fall_at_random(const Stride& stride, const Grains& grains, const std::vector<float>& weights) const {
    std::vector<float> fallen(grains.size());
    parallel_blocks(grains.size(), 4096, [&](std::size_t begin, std::size_t end) {
      std::vector<float> counts(end - begin);
      float start = 0;
      for (std::uint32_t batch = 0; start < stride.to; ++batch) {
        const float stop = std::max(2 * start, stride.is_instant() ? 1 : 0.125F);
        const float share = (std::min(stop, stride.to) - std::max(start, stride.from)) / (stop - start);
        if (share > 0) {
          draw_poisson(grains.keys().subspan(begin, end - begin), batch, &weights[begin],
                       mean_particles() * (stop - start), counts.data());
          for (std::size_t i = begin; i < end; ++i) fallen[i] += share * counts[i - begin];
        }
        start = stop;
      }
    });
    return fallen;
  }

  std::vector<float> pile_up(const Pass& pass, const Grains& grains, const std::vector<float>& weights) const {
    const float most = mean_particles() * pass.stride.to * std::max(1.0F, *std::max_element(weights.begin(), weights.end()));
    if (most > max_particles) {
      fail("{:.0f} particles would fall on a site, and the limit is {}; make the particle larger", most, max_particles);
    }
    std::vector<float> start(pass.region.size());
    parallel_for(start.size(), [&](std::size_t site) { start[site] = pass.strata.height(site) / particle.micrometres; });
    start = grains.means(start);
    Pile pile(grains, start, model == Model::ballistic);

    const float from = pass.stride.from * mean_particles() / particles_per_sweep;
    const float to = pass.stride.to * mean_particles() / particles_per_sweep;
    for (auto sweep = static_cast<std::uint32_t>(from); static_cast<float>(sweep) < to; ++sweep) {
      // A sweep that is only partly within the stride adds that part of its effect, so that nothing jumps with age.
      const float share = std::min<float>(sweep + 1, to) - std::max<float>(sweep, from);
      const std::vector<float> before = share < 1 ? pile.heights : std::vector<float>();
      pile.sweep(sweep, weights);
      parallel_for(before.size(), [&](std::size_t i) { pile.heights[i] = mix(before[i], pile.heights[i], share); });
    }
    parallel_for(start.size(), [&](std::size_t i) { start[i] = std::max(0.0F, pile.heights[i] - start[i]); });
    return start;
  }

  void apply(const Pass& pass) override {
    const Grains& grains = pass.grains();
    const std::vector<float> weights = grains.means(pass.where);
    const std::vector<float> fallen =
        model == Model::random ? fall_at_random(pass.stride, grains, weights) : pile_up(pass, grains, weights);
    parallel_for(pass.region.size(), [&](std::size_t site) {
      pass.strata.add(layer, site, fallen[grains.of_site(site)] * static_cast<float>(particle.micrometres));
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_deposit() {
  return std::make_unique<Deposit>();
}

}  // namespace patina
