// Random, relaxed and ballistic deposition: Barabási and Stanley, "Fractal Concepts in Surface Growth", 1995.
#include "operator.h"
#include "pile.h"
#include "poisson.h"

namespace patina {
namespace {

constexpr float max_random_particles = 1'000'000;
constexpr float max_piled_particles = 10'000;

struct Deposit : Operator {
  enum class Model { random, relaxed, ballistic };

  LayerChoice choice;
  Thickness thickness;
  Thickness particle{0.5};
  Model model = Model::random;
  LayerId layer = 0;
  std::vector<float> beneath;  ///< the heights that a pile starts from, in particles

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("thickness", thickness, "the mean thickness that falls").required().range(0, max_thickness_um);
    p.add("particle", particle, "the height of one particle; larger ones make a rougher layer").range(1e-4, 1e4);
    p.add_choice("model", model, {"random", "relaxed", "ballistic"},
                 "a particle stays where it falls, settles to its lowest neighbour, or sticks to the first that it "
                 "passes, which makes a porous layer about three times as high");
  }

  bool is_iterative() const override { return model != Model::random; }

  void plan(Planner& planner) override {
    check_particles(mean_particles());
    layer = planner.on_top(choice);
  }

  void check_particles(float count) const {
    const float limit = is_iterative() ? max_piled_particles : max_random_particles;
    if (count > limit) {
      fail("{:.0f} particles would fall on a site, and the limit is {}; make the particle larger", count, limit);
    }
  }

  float mean_particles() const { return static_cast<float>(thickness.micrometres / particle.micrometres); }

  /// Particles are drawn in batches that each last twice as long as the one before, and a batch arrives evenly. So the
  /// layer grows without jumps, and a great age costs little more than a small one.
  std::vector<float> fall_at_random(const Stride& stride, const StepCells& cells,
                                    const std::vector<float>& weights) const {
    std::vector<float> fallen(cells.size());
    parallel_blocks(cells.size(), 4096, [&](std::size_t begin, std::size_t end) {
      std::vector<float> counts(end - begin);
      float start = 0;
      for (std::uint32_t batch = 0; start < stride.to; ++batch) {
        const float stop = std::max(2 * start, stride.is_instant() ? 1 : 0.125F);
        const float share = (std::min(stop, stride.to) - std::max(start, stride.from)) / (stop - start);
        if (share > 0) {
          draw_poisson(cells.keys().subspan(begin, end - begin), batch, &weights[begin],
                       mean_particles() * (stop - start), counts.data());
          for (std::size_t i = begin; i < end; ++i) fallen[i] += share * counts[i - begin];
        }
        start = stop;
      }
    });
    return fallen;
  }

  std::vector<float> pile_up(const Pass& pass, const StepCells& cells, const std::vector<float>& weights) const {
    check_particles(mean_particles() * pass.stride.to * std::max(1.0F, std::ranges::max(weights)));
    std::vector<float> start = cells.means(beneath);
    Pile pile(cells, start, model == Model::ballistic);

    const float from = pass.stride.from * mean_particles() / Pile::particles_per_sweep;
    const float to = pass.stride.to * mean_particles() / Pile::particles_per_sweep;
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

  void observe(const Strata& strata) override {
    if (!is_iterative()) return;
    beneath.resize(strata.site_count());
    parallel_for(beneath.size(), [&](std::size_t site) { beneath[site] = strata.height(site) / particle.micrometres; });
  }

  void apply(const Pass& pass) override {
    const StepCells& cells = pass.cells();
    const std::vector<float> weights = cells.means(pass.where);
    const std::vector<float> fallen =
        model == Model::random ? fall_at_random(pass.stride, cells, weights) : pile_up(pass, cells, weights);
    parallel_for(pass.region.size(), [&](std::size_t site) {
      pass.strata.add(layer, site, fallen[cells.of_site(site)] * static_cast<float>(particle.micrometres));
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_deposit() {
  return std::make_unique<Deposit>();
}

}  // namespace patina
