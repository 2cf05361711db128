#include "operator.h"

namespace patina {
namespace {

struct Settle : Operator {
  std::string matter;
  LayerChoice choice;
  Thickness capacity;
  Length reach{0.6};
  double expansion = 1;
  double between = 0.25;
  std::optional<Age> lifetime;
  Trend rainfall_mm;
  LayerId layer = 0;
  float reach_m = 0;

  void declare(Parameters& p) override {
    p.add("matter", matter, "what the water brings: a metal that corrodes, such as copper or iron, or a washed layer")
        .required();
    choice.declare(p);
    p.add("capacity", capacity, "the thickest that it gets; what finds no room goes on down")
        .required()
        .range(1e-4, max_thickness_um);
    p.add("reach", reach, "how far it typically gets in a stream that doesn't dry").range(1e-4, 1e4);
    p.add("expansion", expansion, "the thickness made from each micrometre of the matter").range(1e-3, 1e3);
    p.add("between", between, "on a steep face, its capacity between the runs as a share of that in them; 1 is even")
        .range(0.01, 1);
    p.add("lifetime", lifetime, "in this time, rain of 700 mm a year leaches all of it but 1/e; by default none goes")
        .range(1e-3, 1e6);
  }

  bool takes_time() const override { return true; }
  bool is_iterative() const override { return true; }

  void plan(Planner& planner) override {
    layer = planner.anywhere(choice);
    planner.follows_runs(layer, static_cast<float>(1 - between));
    rainfall_mm = planner.climate().rainfall_mm;
    matter = planner.settles(matter);
    reach_m = static_cast<float>(reach.metres / planner.detail_scale());
  }

  void apply(const Pass& pass) override {
    const double rainy_years = pass.stride.years * rainfall_mm.at(pass.stride.age) / usual_rainfall_mm;
    pass.water.offer(matter, {pass.region, pass.strata, layer, pass.where, static_cast<float>(capacity.micrometres),
                              reach_m, static_cast<float>(expansion), static_cast<float>(1 - between),
                              lifetime ? static_cast<float>(rainy_years / lifetime->years) : 0});
  }
};

}  // namespace

std::unique_ptr<Operator> make_settle() {
  return std::make_unique<Settle>();
}

}  // namespace patina
