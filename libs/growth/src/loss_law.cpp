#include "loss_law.h"

namespace patina {
namespace {

/// Of a year's loss. Old roofs keep their patina, and go on adding to it.
constexpr float most_washed_share = 0.7F;

/// For a base above 0. It stays between 1e-35 and 1e35.
[[gnu::always_inline]] inline Lanes raised(const Lanes& base, const Lanes& exponent) {
  const Lanes fourth_root = decay(max(logarithm(base) * exponent * -0.25F, -20));
  const Lanes root = fourth_root * fourth_root;
  return root * root;
}

/// `LossCurve`, with an exponent for each lane.
struct LossCurves {
  static constexpr float bend_years = 20;
  Lanes exponent;
  Lanes bend_loss = raised(bend_years, exponent);
  Lanes slope = exponent * bend_loss * (1 / bend_years);

  [[gnu::always_inline]] Lanes loss(const Lanes& years) const {
    const Lanes straight = bend_loss + slope * (years - bend_years);
    const Lanes is_early = bend_years - years;
    return is_early.any_positive() ? where_positive(is_early, raised(max(years, 1e-30F), exponent), straight)
                                   : straight;
  }
  [[gnu::always_inline]] Lanes years(const Lanes& loss) const {
    return where_positive(bend_loss - loss, raised(max(loss, 1e-30F), 1 / exponent),
                          bend_years + (loss - bend_loss) / slope);
  }
  /// What a duration adds to `from_loss`, which is the loss at `from_years`. A short one is reckoned by the ratio of
  /// the ages, so that none adds nothing.
  [[gnu::always_inline]] Lanes loss_after(const Lanes& from_years, const Lanes& from_loss,
                                          const Lanes& duration) const {
    const Lanes to_years = from_years + duration;
    const Lanes is_short = from_years - duration;
    const Lanes power = raised(where_positive(is_short, to_years / from_years, to_years), exponent);
    const Lanes curved = where_positive(is_short, from_loss * power, power);
    const Lanes to_loss = where_positive(bend_years - to_years, curved, bend_loss + slope * (to_years - bend_years));
    return where_positive(bend_years - from_years, max(to_loss - from_loss, 0), slope * duration);
  }
  /// The age at which a year's loss has fallen to this, which is vast if it never does.
  [[gnu::always_inline]] Lanes years_to_slow_to(const Lanes& pace) const {
    return where_positive(pace - slope, raised(max(pace, slope) / exponent, 1 / min(exponent - 1, -1e-3F)), 1e30F);
  }
};

/// Rain takes a steady amount a year, until the loss has slowed too far to give it.
[[gnu::always_inline]] inline Lanes washed_by_copper_law(const Lanes& a_year_um, const Lanes& first_year_um,
                                                         const LossCurves& curves, const LossLaw::Change& change,
                                                         float years) {
  const Lanes most_um = most_washed_share * first_year_um;
  const Lanes limited_from = curves.years_to_slow_to(a_year_um / most_um);
  const Lanes free_years = min(max(limited_from - change.own_age, 0), years);
  Lanes washed_um = a_year_um * free_years;
  if (const Lanes is_both = min(free_years, years - free_years); is_both.any_positive()) {
    const Lanes limited = curves.loss_after(limited_from, curves.loss(limited_from), years - free_years);
    washed_um = washed_um + where_positive(is_both, most_um * limited, 0);
  }
  const Lanes limit_um = most_washed_share * change.lost_um;
  return where_positive(free_years, min(washed_um, limit_um), limit_um);
}

}  // namespace

LossLaw::LossLaw(const Reaction& reaction, const Climate& climate, double age)
    : exponent_(static_cast<float>(reaction.exponent(climate, age))),
      sheltered_exponent_(static_cast<float>(reaction.sheltered_exponent.value_or(exponent_))),
      sheds_after_(static_cast<float>(reaction.sheds_after.value_or(Age{INFINITY}).years)) {
  if (reaction.runoff_law == RunoffLaw::copper) {
    runoff_um_ = static_cast<float>(reaction.runoff_um(climate, age));
  } else {
    washed_odds_ = static_cast<float>(reaction.washed_share / (1 - reaction.washed_share) *
                                      climate.rainfall_mm.at(age) / usual_rainfall_mm);
  }
}

LossLaw::Change LossLaw::stride(const Sites& sites, float years) const {
  return vectorised([&] {
    // Under copper's law the share changes with the years, so a site's own past gives it.
    const Lanes kept_share =
        runoff_um_ ? where_positive(sites.washed_um, max(1 - sites.washed_um / sites.loss_um, 1 - most_washed_share), 1)
                   : 1 / (1 + washed_odds_ * sites.washing);
    const Lanes corrodes = sites.first_year_um * kept_share - 1e-12F;
    const Lanes first_year_um = where_positive(corrodes, sites.first_year_um, 1);
    const Lanes shelter = min(max((0.03F - sites.washing) * (1 / 0.027F), 0), 1);
    const LossCurves curves{blend(exponent_, sheltered_exponent_, shelter * shelter * (3 - 2 * shelter))};

    const Lanes so_far = sites.held_um / (first_year_um * kept_share);
    Change change{where_positive(so_far, curves.years(so_far), 0), {}, {}, {}};
    change.lost_um = where_positive(corrodes, first_year_um * curves.loss_after(change.own_age, so_far, years), 0);
    change.kept_um = runoff_um_ ? change.lost_um - washed_by_copper_law(*runoff_um_ * sites.washing * sites.reach,
                                                                        first_year_um, curves, change, years)
                                : change.lost_um * kept_share;
    if (const Lanes sheds = min(change.own_age + years - sheds_after_, change.lost_um); sheds.any_positive()) {
      const Lanes before_shedding_um = first_year_um * (curves.loss(sheds_after_) - so_far);
      change.shed_um =
          where_positive(sheds, change.kept_um * min(max(1 - before_shedding_um / change.lost_um, 0), 1), 0);
      change.kept_um = change.kept_um - change.shed_um;
    }
    return change;
  });
}

}  // namespace patina
