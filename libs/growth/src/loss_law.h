#pragma once

#include "patina/optics/lanes.h"
#include "reaction.h"

namespace patina {

/// How much metal a site loses over some years of one climate, and how much of that stays in its products.
///
/// It is the products that slow the loss. So a site's own age is the time that they would have taken to grow: where
/// they have been polished off, the metal starts again.
class LossLaw {
 public:
  /// Thicknesses are of metal.
  struct Sites {
    Lanes first_year_um;  ///< what it would lose if it were new
    Lanes washing;        ///< 1 on an open 45° roof
    Lanes reach;          ///< the share of it that corrodes
    Lanes held_um;        ///< in its products
    Lanes loss_um;        ///< so far,
    Lanes washed_um;      ///< and the part of that which rain has taken
  };

  struct Change {
    Lanes own_age;  ///< at the start
    Lanes lost_um;
    Lanes kept_um;
    Lanes shed_um;  ///< in products that have fallen off; the rest of the loss is washed away
  };

  LossLaw(const Reaction& reaction, const Climate& climate, double age);

  Change stride(const Sites& sites, float years) const;

 private:
  float exponent_;
  float sheltered_exponent_;
  float sheds_after_;
  float washed_odds_ = 0;
  std::optional<float> runoff_um_;  ///< a year, if the reaction follows copper's law
};

}  // namespace patina
