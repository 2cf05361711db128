#include "operator.h"
#include "patina/patterns/runs.h"

namespace patina {
namespace {

struct Wash : Operator {
  std::string name;
  std::optional<std::string> matter;
  Age lifetime;
  Formula water{"rain + 2 * runoff"};
  LayerId layer = 0;
  Trend rainfall_mm;
  std::vector<float> earlier_um;

  void declare(Parameters& p) override {
    p.add("layer", name, "the layer that the water takes").required();
    p.add("lifetime", lifetime, "in this time, open rain of 700 mm a year takes all of it but 1/e")
        .required()
        .range(1e-3, 1e6);
    p.add("matter", matter, "what it is called in the water, for settle; by default the layer's name");
    p.add("water", water, "how hard the water runs; 1 is the rain on an open flat top");
  }

  bool takes_time() const override { return true; }
  bool is_iterative() const override { return true; }

  void plan(Planner& planner) override {
    layer = planner.anywhere({name});
    planner.follows_runs(layer, washed_gathering);
    rainfall_mm = planner.climate().rainfall_mm;
    matter = planner.releases(matter.value_or(name));
  }

  void observe(const Strata& strata) override { earlier_um = strata.thickness_um[layer]; }

  void apply(const Pass& pass) override {
    const Field& waters = pass.field("water");
    const float years = pass.stride.is_instant() ? 1 : pass.stride.years;
    const auto per_year = static_cast<float>(rainfall_mm.at(pass.stride.age) / usual_rainfall_mm / lifetime.years);
    std::vector<float> taken_um(pass.region.size());
    pass.for_each_site([&](std::size_t site, float where) {
      float& thickness = pass.strata.thickness_um[layer][site];
      taken_um[site] = steady_loss(earlier_um[site], thickness, per_year * years * where * waters[site]);
      thickness -= taken_um[site];
    });
    pass.water.release(matter.value_or(name), pass.region, std::move(taken_um));
  }
};

}  // namespace

std::unique_ptr<Operator> make_wash() {
  return std::make_unique<Wash>();
}

}  // namespace patina
