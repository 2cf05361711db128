#include "operator.h"

namespace patina {
namespace {

struct Coat : Operator {
  LayerChoice choice;
  Thickness thickness;
  LayerId layer = 0;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("thickness", thickness, "how thick the coat is").required().range(0, max_thickness_um);
  }

  void plan(Planner& planner) override { layer = planner.on_top(choice); }

  void apply(const Pass& pass) override {
    const auto amount = static_cast<float>(thickness.micrometres * pass.stride.dose());
    pass.for_each_site([&](std::size_t site, float where) { pass.strata.add(layer, site, amount * where); });
  }
};

}  // namespace

std::unique_ptr<Operator> make_coat() {
  return std::make_unique<Coat>();
}

}  // namespace patina
