#include "reaction.h"

namespace patina {

void Reaction::declare(Parameters& p) {
  p.add("description", description, "one line about it");
  p.add("so2-factor", so2_factor, "A in ISO 9223's A P^p exp(h RH + f) + B S^q exp(g RH + w T)")
      .required()
      .range(0, 1e3);
  p.add("so2-exponent", so2_exponent, "p").range(0, 1);
  p.add("so2-humidity", so2_humidity, "h").range(-0.1, 0.1);
  p.add("cold-slope", cold_slope, "f is this times T - 10, up to 10 degrees").range(-0.2, 0.2);
  p.add("warm-slope", warm_slope, "and this times T - 10 above").range(-0.2, 0.2);
  p.add("chloride-factor", chloride_factor, "B").range(0, 1e3);
  p.add("chloride-exponent", chloride_exponent, "q").range(0, 1);
  p.add("chloride-humidity", chloride_humidity, "g").range(-0.1, 0.1);
  p.add("chloride-temperature", chloride_temperature, "w").range(-0.2, 0.2);
  p.add_each("category-limits", category_limits, "the greatest first-year loss in C1 to C5 and CX").range(0, 1e4);
  p.add("time-exponent", time_exponent, "b in ISO 9224's t^b").required().range(0.1, 1);
  p.add("sheltered-exponent", sheltered_exponent, "b where no rain washes it, if that differs").range(0.1, 1);
  p.add("salty-exponent", salty_exponent, "b with 100 mg/m² of chloride a day or more, if that differs").range(0.1, 1);
  p.add("sheds-after", sheds_after, "the products then fall off as fast as they form").range(20, 1e4);
  p.add_choice("basis", basis, {"artistic", "fitted", "standard"}, "where these rates come from, for reports");
  p.add("density", density, "of the metal in g/cm³, for its run-off in grams").range(0.1, 30);
  p.add_choice("runoff-law", runoff_law, {"share", "copper"},
               "rain takes the washed share of the loss, or as much as it does from copper roofs");
  p.add("washed-share", washed_share, "of the loss, on an open 45 degree roof in 700 mm of rain a year").range(0, 0.95);
  p.add("runoff", runoff, "what that share is called in the water; by default the reaction's name");
  p.add("inner", inner, "the product that lies against the metal").required();
  p.add("inner-expansion", inner_expansion, "its thickness for each micrometre of metal").required().range(0.1, 100);
  p.add("outer", outer, "the product that forms over it");
  p.add("outer-expansion", outer_expansion, "its thickness for each micrometre of metal").range(0.1, 100);
  p.add("onset", onset, "how thick the inner product is when the outer starts").range(0, 1e4);
  p.add("inner-limit", inner_limit, "the thickness that the inner product then nears").range(0, 1e4);
  p.add("outer-share", outer_share, "of the metal kept from then on; by default the climate's green share").range(0, 1);
  p.add("outer-lifetime", outer_lifetime, "in this time the outer turns into the inner, but for 1/e").range(0.01, 1e4);
  p.add_choice("weathered", weathered, {"none", "green", "rusted"}, "what reports call a surface that shows them");
}

double Reaction::exponent(const Climate& climate, double age) const {
  return std::lerp(time_exponent, salty_exponent.value_or(time_exponent),
                   std::clamp((climate.chloride.at(age) - 20) / 80, 0.0, 1.0));
}

double Reaction::first_year_loss_um(const Climate& climate, double age) const {
  if (climate.category != Corrosivity::none) {
    const auto rank = static_cast<std::size_t>(climate.category);
    if (category_limits.size() < rank) fail("the reaction has no category-limits; give a climate with figures");
    return ((rank > 1 ? category_limits[rank - 2].micrometres : 0) + category_limits[rank - 1].micrometres) / 2;
  }
  const double t = climate.temperature_c.at(age);
  const double rh = climate.humidity_percent.at(age);
  const double f = (t <= 10 ? cold_slope : warm_slope) * (t - 10);
  return so2_factor * std::pow(climate.so2.at(age), so2_exponent) * std::exp(so2_humidity * rh + f) +
         chloride_factor * std::pow(climate.chloride.at(age), chloride_exponent) *
             std::exp(chloride_humidity * rh + chloride_temperature * t);
}

double Reaction::panel_loss_um(const Climate& climate, double years) const {
  std::vector<double> ends = climate.changing_ages();
  std::erase_if(ends, [&](double end) { return end >= years; });
  ends.push_back(years);
  double loss_um = 0;
  double from = 0;
  for (const double to : ends) {
    if (const double rate = first_year_loss_um(climate, (from + to) / 2); rate > 0) {
      const LossCurve curve(static_cast<float>(exponent(climate, (from + to) / 2)));
      loss_um = rate * curve.loss(curve.years(static_cast<float>(loss_um / rate)) + static_cast<float>(to - from));
    }
    from = to;
  }
  return loss_um;
}

// The regression that Hedberg et al. (2014) review. Its first term stands for the first flush of each
// rain, and it was fitted from 400 mm a year up; so below that it is scaled down, to nothing with no rain.
double Reaction::runoff_um(const Climate& climate, double age) const {
  constexpr double deposit_per_concentration = 0.8;  // ISO 9223: mg/m² a day of SO₂, for each µg/m³
  constexpr double copper_density = 8.96;
  const double rain_mm = climate.rainfall_mm.at(age);
  const double grams =
      0.37 * std::sqrt(climate.so2.at(age) / deposit_per_concentration) * std::min(rain_mm / 400, 1.0) +
      0.96 * rain_mm * std::pow(10, -0.62 * climate.rain_ph.at(age));
  return grams / density.value_or(copper_density);
}

Reaction load_reaction(const std::string& name, const std::function<TomlNode(const std::string&)>& read) {
  const TomlNode document = read(name);
  Reaction reaction;
  Parameters parameters;
  reaction.declare(parameters);
  if (const TomlNode* like = document.find("like")) apply_toml(read(like->text), parameters);
  if (document.find("category-limits") != nullptr) reaction.category_limits.clear();
  // A copy has figures of its own, unless it says otherwise.
  reaction.basis = Basis::artistic;
  if (document.find("washed-share") != nullptr) reaction.runoff_law = RunoffLaw::share;
  apply_toml(document, parameters, {"like"});
  if (reaction.outer == reaction.inner) fail("{}: the inner and outer products must differ", document.file);
  return reaction;
}

}  // namespace patina
