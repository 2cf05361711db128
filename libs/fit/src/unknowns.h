#pragma once

#include "least_squares.h"
#include "patina/fit/fit.h"

namespace patina {

/// An age and values for a recipe's parameters.
struct Guess {
  double years = 0;
  Settings parameters;  ///< those that differ from the recipe's own
};

/// Those that the job sets, by their names as a recipe has them.
Settings held_parameters(const FitJob& job);

/// What a fit may change, as the variables of a search: the colours' channels in sRGB, and then the logarithms of the
/// numbers, the lengths and the age. Masks stay as they are.
class Unknowns {
 public:
  Unknowns(const FitJob& job, const Growth& growth, Journal& journal);

  /// With its usual point and its bounds.
  SquaresProblem problem() const;
  /// Rounds the point to the values as they are written.
  Guess guess_at(SearchPoint& point) const;
  /// Gives a colour to the materials, and to the colours that are named.
  void give_paints(SearchPoint& point, const std::set<std::string>& names, const V3f& rgb) const;
  /// The point at `steps` + 1 ages, which span those that may be searched.
  std::vector<SearchPoint> at_rising_ages(const SearchPoint& point, int steps) const;

 private:
  struct Amount {
    std::string name;  ///< empty for the age
    std::string unit;
    double usual;
    double lowest;
    double highest;
    double offset;  ///< added before the logarithm, so that the lowest value can be reached

    double variable(double value) const { return std::log(value + offset); }
  };

  void add_amount(const RecipeParameter& parameter);

  std::vector<std::pair<std::string, V3f>> colours_;
  std::set<std::string> materials_;  ///< those among the colours
  std::vector<Amount> amounts_;
  double fixed_years_ = 0;
  bool has_free_age_ = false;
};

}  // namespace patina
