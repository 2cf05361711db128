#pragma once

#include "patina/core/toml.h"
#include "patina/weather/climate.h"

namespace patina {

/// Where a reaction's rates come from.
enum class Basis { artistic, fitted, standard };

/// Whether rain takes a share of the loss, or what a regression on copper roofs says.
enum class RunoffLaw { share, copper };

/// What a surface is called once the products show.
enum class Weathered { none, green, rusted };

/// How a metal corrodes in the open air, and what it becomes.
struct Reaction {
  std::string description;

  // ISO 9223's dose-response function.
  double so2_factor = 0;
  double so2_exponent = 0;
  double so2_humidity = 0;
  double cold_slope = 0;
  double warm_slope = 0;
  double chloride_factor = 0;
  double chloride_exponent = 0;
  double chloride_humidity = 0;
  double chloride_temperature = 0;
  std::vector<Thickness> category_limits;
  double time_exponent = 1;
  std::optional<double> sheltered_exponent;
  std::optional<double> salty_exponent;
  std::optional<Age> sheds_after;
  Basis basis = Basis::artistic;

  std::optional<double> density;  ///< in g/cm³
  RunoffLaw runoff_law = RunoffLaw::share;
  double washed_share = 0;
  std::optional<std::string> runoff;
  std::string inner;
  double inner_expansion = 1;
  std::optional<std::string> outer;
  double outer_expansion = 1;
  Thickness onset;
  std::optional<Thickness> inner_limit;
  std::optional<double> outer_share;
  std::optional<Age> outer_lifetime;
  Weathered weathered = Weathered::none;

  void declare(Parameters& p);
  /// b in the open, which salt may raise.
  double exponent(const Climate& climate, double age) const;
  /// If the climate stayed as it is at this age.
  double first_year_loss_um(const Climate& climate, double age) const;
  /// What the standard's test panel has lost by an age.
  double panel_loss_um(const Climate& climate, double years) const;
  /// By `RunoffLaw::copper`, in µm a year from an open 45° roof.
  double runoff_um(const Climate& climate, double age) const;
};

/// `read` gives the file of a name. A file with `like = NAME` starts from that reaction's values.
Reaction load_reaction(const std::string& name, const std::function<TomlNode(const std::string&)>& read);

/// ISO 9224: the loss in units of the first year's is t^b until the bend, and then goes on in a straight line.
class LossCurve {
 public:
  explicit LossCurve(float exponent, float bend_years = 20)
      : exponent_(exponent),
        bend_years_(bend_years),
        bend_loss_(std::pow(bend_years, exponent)),
        slope_(exponent * bend_loss_ / bend_years) {}

  float loss(float years) const {
    return years < bend_years_ ? std::pow(years, exponent_) : bend_loss_ + slope_ * (years - bend_years_);
  }
  /// The inverse of `loss`.
  float years(float loss) const {
    return loss < bend_loss_ ? std::pow(loss, 1 / exponent_) : bend_years_ + (loss - bend_loss_) / slope_;
  }

 private:
  float exponent_;
  float bend_years_;
  float bend_loss_;
  float slope_;
};

}  // namespace patina
