#include "operator.h"

namespace patina {
namespace {

struct Fill : Operator {
  LayerChoice choice;
  Thickness level;
  LayerId layer = 0;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("level", level, "the height over the base to fill to").required().range(0, max_thickness_um);
  }

  void plan(Planner& planner) override { layer = planner.on_top(choice); }

  void apply(const Pass& pass) override {
    pass.for_each_site([&](std::size_t site, float where) {
      const float lacking = static_cast<float>(level.micrometres) - pass.strata.height(site);
      if (lacking > 0) pass.strata.add(layer, site, lacking * pass.stride.share(where));
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_fill() {
  return std::make_unique<Fill>();
}

}  // namespace patina
