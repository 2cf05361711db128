#pragma once

#include <optional>
#include <string>
#include <vector>

namespace patina {

inline constexpr int hours_a_year = 8760;

/// A value is none where the file marks it as missing.
struct WeatherHour {
  int month = 0;  ///< from 0
  std::optional<double> temperature_c;
  std::optional<double> humidity_percent;
  std::optional<double> wind_bearing;
  std::optional<double> wind_speed;  ///< in m/s
  std::optional<double> rain_mm;
  int rain_hours = 0;  ///< the rain is the total of so many, up to this one; under 1 if the file doesn't say
};

struct EpwRows {
  std::string place;
  double latitude = 0;
  std::vector<WeatherHour> hours;  ///< but for a leap day's
  int years = 1;                   ///< that they run over
};

/// Throws, with the name and the line, unless the rows run in order over whole years.
EpwRows parse_epw_rows(std::string_view text, const std::string& name);

}  // namespace patina
