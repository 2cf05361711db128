#pragma once

#include "reaction.h"

namespace patina {

/// How much metal a site loses over some years of one climate, and how much of that stays in its products.
///
/// It is the products that slow the loss. So a site's own age is the time that they would have taken to grow: where
/// they have been polished off, the metal starts again.
class LossLaw {
 public:
  /// Thicknesses are of metal.
  struct Site {
    float first_year_um;  ///< what it would lose if it were new
    float washing;        ///< 1 on an open 45° roof
    float reach;          ///< the share of it that corrodes
    float held_um;        ///< in its products
    float loss_um;        ///< so far,
    float washed_um;      ///< and the part of that which rain has taken
  };

  struct Change {
    float own_age = 0;  ///< at the start
    float lost_um = 0;
    float kept_um = 0;
    float shed_um = 0;  ///< in products that have fallen off; the rest of the loss is washed away
  };

  LossLaw(const Reaction& reaction, const Climate& climate, double age);

  Change stride(const Site& site, float years) const;

 private:
  /// Rain takes a steady amount a year, until the loss has slowed too far to give it.
  float washed_by_copper_law(const Site& site, const LossCurve& curve, const Change& change, float years) const;

  float exponent_;
  float sheltered_exponent_;
  LossCurve curve_;
  float sheds_after_;
  float washed_odds_ = 0;
  std::optional<float> runoff_um_;  ///< a year, if the reaction follows copper's law
};

}  // namespace patina
