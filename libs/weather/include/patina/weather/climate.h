#pragma once

#include "patina/core/journal.h"
#include "patina/core/parameters.h"
#include "patina/weather/trend.h"
#include "patina/weather/wind_rose.h"

namespace patina {

/// The corrosivity categories of ISO 9223.
enum class Corrosivity { none, c1, c2, c3, c4, c5, cx };

/// The rain of a temperate place, at which rates that depend on it are stated.
inline constexpr double usual_rainfall_mm = 700;

/// A place, as yearly means by the object's age.
struct Climate {
  std::string description;
  Trend temperature_c = 10;
  Trend humidity_percent = 75;
  Trend rainfall_mm = 700;
  Trend so2 = 15;       ///< deposited, in mg/m² a day
  Trend chloride = 10;  ///< likewise
  Trend rain_ph = 5;
  double sunlight = 1;  ///< the share of the sun that reaches the object
  double green_share = 0.7;
  /// If there is one, it decides the first year's loss, in place of the figures.
  Corrosivity category = Corrosivity::none;
  std::optional<double> built;  ///< the calendar year of age 0

  // Of a real place, for the bake.
  std::optional<std::string> place;
  std::optional<double> latitude;
  std::optional<WindRose> wind_rose;

  std::optional<std::vector<std::string>> assumed;  ///< the figures that neither a file nor the user gave
  Settings faults;                                  ///< why a figure is unknown, by its name

  void declare(Parameters& p);
  /// How long the rain keeps things wet: 0 with none, 1 with the usual amount, and never over 1.4.
  double raininess(double age) const;
  /// Rising, and close enough that each figure can be held still between them. There are none in a steady climate.
  std::vector<double> changing_ages() const;
};

/// A climate as the user gives it: a preset, a file or a category, and figures that replace its own.
struct ClimateChoice {
  std::optional<std::string> name;
  std::optional<Trend> temperature_c;
  std::optional<Trend> humidity_percent;
  std::optional<Trend> rainfall_mm;
  std::optional<Trend> so2;
  std::optional<Trend> chloride;
  std::optional<Trend> rain_ph;
  std::optional<double> built;

  void declare(Parameters& p);
};

/// A preset's name, a category from C1 to CX, or the path of a climate file or of an EnergyPlus weather file.
Climate load_climate(const std::string& name, Journal& journal);

struct TomlNode;

/// From the keys of a climate file, in a table of another file.
Climate read_climate(TomlNode table, Journal& journal);

/// `climate` with the figures that the user chose in place of its own. Throws if one is then still unknown.
Climate with_choices(Climate climate, const ClimateChoice& choice);

/// The same, ready for growth: calendar years become ages. It says what was assumed, and warns if ISO 9223 doesn't
/// cover the result.
Climate resolve_climate(const ClimateChoice& choice, Climate climate, Journal& journal);

/// In a map's parameters, in the place of any earlier one.
void store_climate(const Climate& climate, Settings& parameters);
/// None if the parameters hold no climate.
std::optional<Climate> stored_climate(const Settings& parameters);

}  // namespace patina
