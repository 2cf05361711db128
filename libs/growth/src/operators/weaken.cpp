#include "operator.h"
#include "patina/maps/body.h"
#include "patina/maps/structure.h"

namespace patina {
namespace {

struct Weaken : Operator {
  std::optional<Age> shatters;
  std::optional<Age> slackens;
  bool buckles = false;
  double pace = 1;
  std::string base;

  void declare(Parameters& p) override {
    p.add("shatters", shatters, "the age at which half of it has fallen out as shards").range(0.01, 1e5);
    p.add("slackens", slackens, "the age at which it is half flat under its load, as a tyre goes").range(0.01, 1e5);
    p.add("buckles", buckles, "its walls sag and crumple as they thin");
    p.add("pace", pace, "how fast those ages come, and how far it buckles").range(0, 10);
  }

  void plan(Planner& planner) override { base = planner.base(); }

  void record(Settings& parameters, double years) const override {
    // Nothing fails before half of the age, and all has by twice that, as with a wall's holes.
    const auto failed = [&](const std::optional<Age>& age, double lead) {
      return age ? holed_share(static_cast<float>(lead * pace * years / age->years)) : 0;
    };
    constexpr float most_broken = 0.98F;
    constexpr double lead_of_cracks = 1.6;
    const Structure structure{.broken = most_broken * failed(shatters, 1),
                              .cracked = failed(shatters, lead_of_cracks),
                              .slack = failed(slackens, 1),
                              .buckling = buckles ? static_cast<float>(pace) : 0};
    structure.record(parameters, base);
  }

  void apply(const Pass& /*pass*/) override {}
};

}  // namespace

std::unique_ptr<Operator> make_weaken() {
  return std::make_unique<Weaken>();
}

}  // namespace patina
