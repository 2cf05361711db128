#pragma once

#include <map>
#include <optional>

#include "patina/core/journal.h"
#include "patina/weather/wind_rose.h"

namespace patina {

/// What a year of hourly weather comes to.
struct Weather {
  std::string place;
  double latitude = 0;  ///< in degrees; south is negative
  double temperature_c = 0;
  double humidity_percent = 0;
  double rainfall_mm = 0;
  /// Why a figure can't be used, by the name of the flag that replaces it: "its rain is 0 in every hour".
  std::map<std::string, std::string> faults;
  /// Of all hours if the rain can't be used, and none if the wind can't.
  std::optional<WindRose> wind_rose;
};

/// The text of an EnergyPlus weather file. `name` starts each message. A leap day is left out, and hours that are
/// missing get a warning. Throws if the file is cut short, or lacks much of the year.
Weather parse_weather(std::string_view text, const std::string& name, Journal& journal);

}  // namespace patina
