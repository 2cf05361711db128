#include "operator.h"
#include "reaction.h"

namespace patina {
namespace {

/// The rainfall at which a reaction's washed share holds.
constexpr double reference_rainfall_mm = 700;

struct Corrode : Operator {
  std::optional<std::string> reaction_name;
  Formula dampness{"0.4 + wetness"};
  Formula washing{"1.4 * rain"};
  Formula onset{"1"};
  Reaction reaction;
  float first_year_um = 0;
  float washed_odds = 0;
  float outer_share = 0;
  LayerId inner = 0;
  std::optional<LayerId> outer;

  void declare(Parameters& p) override {
    p.add("reaction", reaction_name, "the metal's rates and products: a preset or a file; by default, the base's");
    p.add("dampness", dampness, "scales the loss; 1 is the standard's test panel, open and at 45 degrees");
    p.add("washing", washing, "scales the share of the loss that rain carries off; 1 on that panel");
    p.add("onset", onset, "scales how thick the inner product gets before the outer one starts");
  }

  bool takes_time() const override { return true; }

  void plan(Planner& planner) override {
    reaction = load_reaction(reaction_name.value_or(planner.base()),
                             [&](const std::string& name) { return planner.preset("reaction", name); });
    const Climate& climate = planner.climate();
    first_year_um = static_cast<float>(reaction.first_year_loss_um(climate));
    washed_odds = static_cast<float>(reaction.washed_share / (1 - reaction.washed_share) * climate.rainfall_mm /
                                     reference_rainfall_mm);
    outer_share = static_cast<float>(reaction.outer_share.value_or(climate.green_share));
    inner = planner.over(std::nullopt, {reaction.inner}, "reaction");
    if (reaction.outer) outer = planner.over(inner, {*reaction.outer}, "reaction");
  }

  /// How much of the metal that the products hold is in the outer one, at an age. It is a share of all past the onset,
  /// with the corner rounded, since crystals start here and there: a haze comes before the crust.
  float outer_metal(float held_um, float onset_um, float years) const {
    const float corner_um = std::clamp(held_um - onset_um / 2, 0.0F, onset_um);
    const float rounded_um = corner_um > 0 ? corner_um * (corner_um / onset_um) / 2 : 0;
    const float formed = outer_share * (rounded_um + std::max(0.0F, held_um - 1.5F * onset_um));
    return reaction.outer_lifetime ? formed * std::exp(-years / static_cast<float>(reaction.outer_lifetime->years))
                                   : formed;
  }

  void apply(const Pass& pass) override {
    const std::span<const float> dampnesses = pass.fields.at("dampness");
    const std::span<const float> washings = pass.fields.at("washing");
    const std::span<const float> onsets = pass.fields.at("onset");
    const auto inner_expansion = static_cast<float>(reaction.inner_expansion);
    const auto outer_expansion = static_cast<float>(reaction.outer_expansion);
    const float years = pass.stride.is_instant() ? 1 : pass.stride.years;
    const LossCurve curve(static_cast<float>(reaction.time_exponent));
    const float fresh_loss = curve.loss(years);
    Strata& strata = pass.strata;

    pass.for_each_site([&](std::size_t site, float where) {
      const float rate = first_year_um * where * dampnesses[site];
      const float kept = 1 / (1 + washed_odds * washings[site]);
      if (rate * kept < 1e-12F) return;
      const float in_outer = outer ? strata.thickness_um[*outer][site] / outer_expansion : 0;
      const float held = strata.thickness_um[inner][site] / inner_expansion + in_outer;

      // It is the products that slow the loss. So the site's own age is the time that they would have taken to grow:
      // where they have been polished off, the metal starts again.
      const float own_age = held > 0 ? curve.years(held / (rate * kept)) : 0;
      const float lost = rate * (held > 0 ? curve.loss_between(own_age, years) : fresh_loss);
      strata.loss_um[site] += lost;
      float to_outer = 0;
      if (outer) {
        const float onset_um = static_cast<float>(reaction.onset.micrometres) / inner_expansion * onsets[site];
        to_outer = outer_metal(held + lost * kept, onset_um, own_age + years) - outer_metal(held, onset_um, own_age);
        to_outer = std::clamp(to_outer, -in_outer, lost * kept);
        float& thickness = strata.thickness_um[*outer][site];
        thickness = std::max(0.0F, thickness + to_outer * outer_expansion);
      }
      strata.add(inner, site, (lost * kept - to_outer) * inner_expansion);
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_corrode() {
  return std::make_unique<Corrode>();
}

}  // namespace patina
