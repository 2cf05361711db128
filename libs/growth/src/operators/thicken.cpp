#include "operator.h"

namespace patina {
namespace {

struct Thicken : Operator {
  enum class Law { linear, parabolic, logarithmic };

  LayerChoice choice;
  std::optional<Thickness> thickness;
  std::optional<Thickness> rate;
  Law law = Law::linear;
  LayerId layer = 0;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("thickness", thickness, "what it grows to from nothing").range(0, max_thickness_um);
    p.add("rate", rate, "in place of that: the thickness after the first year, growing on with the age")
        .range(0, max_thickness_um);
    p.add_choice("law", law, {"linear", "parabolic", "logarithmic"},
                 "after t years the layer is the rate times t, sqrt(t) or log2(1 + t)");
  }

  bool takes_time() const override { return rate.has_value(); }

  void plan(Planner& planner) override {
    if (rate.has_value() == thickness.has_value()) fail("give either a thickness or a rate");
    layer = planner.anywhere(choice);
  }

  /// What a layer that is `present` thick gains. It depends on that and not on the age, since it is the layer itself
  /// that slows its growth: a polished surface starts afresh, and two strides equal one.
  float gain(float present, float first, float time) const {
    if (law == Law::linear) return first * time;
    if (law == Law::logarithmic) return first * std::log2(1 + time * std::exp2(-present / first));
    const double squared = static_cast<double>(first) * first * time;
    return static_cast<float>(squared / (std::sqrt(static_cast<double>(present) * present + squared) + present));
  }

  void apply(const Pass& pass) override {
    const auto first = static_cast<float>(rate.value_or(thickness.value_or(Thickness{})).micrometres);
    const float time = rate && !pass.stride.is_instant() ? pass.stride.years : pass.stride.dose();
    pass.for_each_site([&](std::size_t site, float where) {
      if (first * where * time == 0) return;
      pass.strata.add(layer, site, gain(pass.strata.thickness_um[layer][site], first * where, time));
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_thicken() {
  return std::make_unique<Thicken>();
}

}  // namespace patina
