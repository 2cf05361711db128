#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>

namespace patina::test {

/// The fields of one hour, as text.
struct WeatherRow {
  int month;
  int day;
  int hour;
  std::string temperature = hour % 2 == 0 ? "10.5" : "13.5";
  std::string humidity = "75";
  std::string bearing = hour == 1 ? "225" : "45";
  std::string speed = "4.5";
  std::string rain = hour == 1 ? "2.0" : "0.0";
  std::string rain_hours = "1";
  bool is_left_out = false;
};

/// An EnergyPlus file for 51.5° north. Unless `edit` changes it, it has 12 °C, 75% and 730 mm of rain, which all comes
/// with a south-west wind.
inline std::string weather_text(const std::function<void(WeatherRow&)>& edit = {}, bool is_leap_year = false,
                                const std::string& city = "Testham") {
  std::string text = "LOCATION," + city +
                     ",ENG,GBR,TMY,1,51.5,0.1,0.0,5\nDESIGN CONDITIONS,0\n"
                     "TYPICAL/EXTREME PERIODS,0\nGROUND TEMPERATURES,0\nHOLIDAYS/DAYLIGHT SAVINGS,No,0,0,0\n"
                     "COMMENTS 1,\"Made up; for tests\"\nCOMMENTS 2,\nDATA PERIODS,1,1,Data,Sunday,1/ 1,12/31\n";
  const std::array days{31, is_leap_year ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  for (int month = 1; month <= 12; ++month) {
    for (int hour = 0; hour < 24 * days[month - 1]; ++hour) {
      WeatherRow row{month, hour / 24 + 1, hour % 24 + 1};
      if (edit) edit(row);
      if (row.is_left_out) continue;
      text += fmt::format("2015,{},{},{},0,?9,{},2,{},101000,0,0,0,0,0,0,0,0,0,0,{},{},5,5,9,7,9,9,1,0,0,88,0,{},{}\n",
                          month, row.day, row.hour, row.temperature, row.humidity, row.bearing, row.speed, row.rain,
                          row.rain_hours);
    }
  }
  return text;
}

}  // namespace patina::test
