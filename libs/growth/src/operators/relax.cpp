// Diffusion over the site graph, by the Runge-Kutta-Legendre steps of Meyer, Balsara and Aslam, 2014.
#include "operator.h"

namespace patina {
namespace {

constexpr float max_relax_texels = 1000;

/// The flow between neighbours. What one site gives, the other gets, weighed by their areas.
class Diffusion {
 public:
  explicit Diffusion(const Pass& pass) : graph_(pass.region.graph()), rates_(graph_.targets.size()) {
    const auto positions = pass.region.vectors("position");
    const std::span<const float> areas = pass.region.channel("area.Y");
    // Sites at a chart's border can all but coincide. Taking them as further apart bounds the fastest rate.
    const float least_squared = 0.5F * square(pass.region.texel_m());
    std::vector<float> totals(areas.size());
    pass.for_each_site([&](std::size_t site, float where) {
      for (std::size_t edge = graph_.offsets[site]; edge < graph_.offsets[site + 1]; ++edge) {
        const Site other = graph_.targets[edge];
        const float squared = (vector_at(positions, site) - vector_at(positions, other)).length2();
        const float area_share = areas[other] < areas[site] ? areas[other] / areas[site] : 1;
        rates_[edge] = std::min({where, pass.where[other], 1.0F}) * area_share / std::max(least_squared, squared);
        totals[site] += rates_[edge];
      }
    });
    fastest_rate_ = *std::max_element(totals.begin(), totals.end());
  }

  /// A cycle of s sweeps covers the time of s (s + 1) / 2 plain ones, so the cost goes with the radius and not with its
  /// square. Several cycles bring the blur close to a Gaussian.
  void run(std::vector<float>& values, float time) const {
    constexpr int cycles = 4;
    const float plain_steps = 1.25F * time / cycles * fastest_rate_;
    const int sweeps = static_cast<int>(std::ceil(std::sqrt(2 * plain_steps + 0.25F) - 0.5F));
    std::vector<float> earlier = values;
    for (int sweep = 0; sweep < cycles * sweeps; ++sweep) {
      const auto j = static_cast<float>(sweep % sweeps + 1);
      const float step = (2 * j - 1) / j * 2 * time / cycles / static_cast<float>(sweeps * (sweeps + 1));
      const float momentum = (j - 1) / j;
      const auto advance = [&](std::size_t site) {
        float inflow = 0;
        for (std::size_t edge = graph_.offsets[site]; edge < graph_.offsets[site + 1]; ++edge) {
          inflow += rates_[edge] * (values[graph_.targets[edge]] - values[site]);
        }
        earlier[site] = values[site] + momentum * (values[site] - earlier[site]) + step * inflow;
      };
      parallel_for(values.size(), advance, 16384);
      values.swap(earlier);
    }
  }

 private:
  const SiteGraph& graph_;
  std::vector<float> rates_;
  float fastest_rate_ = 0;
};

/// Long steps can dip a little below 0 beside a sharp edge. What that lacks is taken from the rest, in proportion.
void lift_to_zero(std::vector<float>& values, const Pass& pass) {
  const std::span<const float> areas = pass.region.channel("area.Y");
  double held = 0;
  double lacking = 0;
  for (std::size_t site = 0; site < values.size(); ++site) {
    if (pass.where[site] > 0) (values[site] > 0 ? held : lacking) += std::abs(values[site]) * areas[site];
  }
  const float kept = held > lacking ? static_cast<float>(1 - lacking / held) : 1;
  pass.for_each_site([&](std::size_t site, float /*where*/) { values[site] = std::max(0.0F, values[site]) * kept; });
}

struct Relax : Operator {
  std::string name;
  PatternLength radius;
  LayerId layer = 0;
  float radius_m = 0;

  void declare(Parameters& p) override {
    p.add("layer", name, "the layer to smooth").required();
    p.add("radius", radius, "how far material moves, as a root mean square").required().range(0, 1e6);
  }

  bool is_iterative() const override { return true; }

  void plan(Planner& planner) override {
    layer = planner.existing(name);
    radius_m = planner.metres(radius);
    planner.reads({"position.X", "position.Y", "position.Z"});
  }

  void apply(const Pass& pass) override {
    const float moved_m = radius_m * std::sqrt(pass.stride.dose());
    if (moved_m > max_relax_texels * pass.region.texel_m()) {
      fail("the radius is {:.0f} texels, and the limit is {}; make it smaller", moved_m / pass.region.texel_m(),
           max_relax_texels);
    }
    // Diffusion on a surface moves material by a mean square of 4 t.
    Diffusion(pass).run(pass.strata.thickness_um[layer], square(moved_m) / 4);
    lift_to_zero(pass.strata.thickness_um[layer], pass);
  }
};

}  // namespace

std::unique_ptr<Operator> make_relax() {
  return std::make_unique<Relax>();
}

}  // namespace patina
