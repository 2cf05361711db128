#include "loss_law.h"

namespace patina {
namespace {

/// Of a year's loss. Old roofs keep their patina, and go on adding to it.
constexpr float most_washed_share = 0.7F;

}  // namespace

LossLaw::LossLaw(const Reaction& reaction, const Climate& climate, double age)
    : exponent_(static_cast<float>(reaction.exponent(climate, age))),
      sheltered_exponent_(static_cast<float>(reaction.sheltered_exponent.value_or(exponent_))),
      curve_(exponent_),
      sheds_after_(static_cast<float>(reaction.sheds_after.value_or(Age{INFINITY}).years)) {
  if (reaction.runoff_law == RunoffLaw::copper) {
    runoff_um_ = static_cast<float>(reaction.runoff_um(climate, age));
  } else {
    washed_odds_ = static_cast<float>(reaction.washed_share / (1 - reaction.washed_share) *
                                      climate.rainfall_mm.at(age) / usual_rainfall_mm);
  }
}

LossLaw::Change LossLaw::stride(const Site& site, float years) const {
  // Under copper's law the share changes with the years, so the site's own past gives it.
  const float kept_share = runoff_um_ && site.washed_um > 0
                               ? std::max(1 - site.washed_um / site.loss_um, 1 - most_washed_share)
                               : 1 / (1 + washed_odds_ * site.washing);
  if (site.first_year_um * kept_share < 1e-12F) return {};
  const float shelter = sheltered_exponent_ == exponent_ ? 0 : smoothstep(0.03F, 0.003F, site.washing);
  const LossCurve curve = shelter > 0 ? LossCurve(mix(exponent_, sheltered_exponent_, shelter)) : curve_;

  const float so_far = site.held_um / (site.first_year_um * kept_share);
  Change change{so_far > 0 ? curve.years(so_far) : 0};
  change.lost_um = site.first_year_um * curve.loss_after(change.own_age, so_far, years);
  change.kept_um =
      runoff_um_ ? change.lost_um - washed_by_copper_law(site, curve, change, years) : change.lost_um * kept_share;
  if (change.own_age + years <= sheds_after_ || change.lost_um <= 0) return change;
  const float before_shedding_um = site.first_year_um * (curve.loss(sheds_after_) - so_far);
  change.shed_um = change.kept_um * saturate(1 - before_shedding_um / change.lost_um);
  change.kept_um -= change.shed_um;
  return change;
}

float LossLaw::washed_by_copper_law(const Site& site, const LossCurve& curve, const Change& change, float years) const {
  const float a_year_um = runoff_um_.value_or(0) * site.washing * site.reach;
  const float limited_from = curve.years_to_slow_to(a_year_um / (most_washed_share * site.first_year_um));
  const float free_years = std::clamp(limited_from - change.own_age, 0.0F, years);
  if (free_years == 0) return most_washed_share * change.lost_um;
  float washed_um = a_year_um * free_years;
  if (free_years < years) {
    washed_um += most_washed_share * site.first_year_um *
                 curve.loss_after(limited_from, curve.loss(limited_from), years - free_years);
  }
  return std::min(washed_um, most_washed_share * change.lost_um);
}

}  // namespace patina
