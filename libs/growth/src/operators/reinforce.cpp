#include "operator.h"
#include "patina/maps/structure.h"

namespace patina {
namespace {

struct Reinforce : Operator {
  Length pitch{0.15};
  Length diameter{0.014};
  Length cover{0.014};
  std::string base;

  void declare(Parameters& p) override {
    p.add("pitch", pitch, "from bar to bar").range(0.01, 10);
    p.add("diameter", diameter, "of a bar").range(0.001, 0.1);
    p.add("cover", cover, "the depth of the outer bars").range(0.001, 0.1);
  }

  void plan(Planner& planner) override { base = planner.base(); }

  void record(Settings& parameters, double /*years*/) const override {
    const Structure structure{.bar_pitch_m = static_cast<float>(pitch.metres),
                              .bar_diameter_m = static_cast<float>(diameter.metres),
                              .bar_cover_m = static_cast<float>(cover.metres)};
    structure.record(parameters, base);
  }

  void apply(const Pass& /*pass*/) override {}
};

}  // namespace

std::unique_ptr<Operator> make_reinforce() {
  return std::make_unique<Reinforce>();
}

}  // namespace patina
