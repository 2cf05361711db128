#include "patina/weather/weather_file.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "epw_rows.h"
#include "patina/core/error.h"

namespace patina {
namespace {

/// Past these, what is left no longer stands for the year.
constexpr double least_share_of_year = 0.75;
constexpr double least_share_of_month = 0.25;

double to_places(double value, int places) {
  const double scale = std::pow(10.0, places);
  return std::round(value * scale) / scale;
}

/// One field over the year. Each month counts in full, however many of its hours are missing.
class YearlyMean {
 public:
  YearlyMean(const EpwRows& rows, std::optional<double> WeatherHour::*field) {
    constexpr std::array hours_a_month{744, 672, 744, 720, 744, 720, 744, 744, 720, 744, 720, 744};
    std::array<double, 12> sums{};
    std::array<int, 12> counts{};
    for (const WeatherHour& hour : rows.hours) {
      sums.at(hour.month) += (hour.*field).value_or(0);
      counts.at(hour.month) += (hour.*field) ? 1 : 0;
    }
    expected_ = rows.years * hours_a_year;
    for (std::size_t month = 0; month < counts.size(); ++month) {
      mean_ += sums[month] / std::max(counts[month], 1) * hours_a_month[month] / hours_a_year;
      present_ += counts[month];
      if (counts[month] < least_share_of_month * hours_a_month[month]) empty_month_ = month + 1;
    }
  }

  double mean() const { return mean_; }
  int missing() const { return expected_ - present_; }

  /// Why the mean can't be used, or empty.
  std::string fault(std::string_view what) const {
    if (present_ < least_share_of_year * expected_)
      return fmt::format("its {} is missing in {} of {} hours", what, missing(), expected_);
    return empty_month_ > 0 ? fmt::format("its {} is missing in most of month {}", what, empty_month_) : "";
  }

 private:
  double mean_ = 0;
  int expected_ = 0;
  int present_ = 0;
  std::size_t empty_month_ = 0;
};

/// With no record of rain, each hour is taken to have 1 mm.
std::optional<WindRose> rose_of(const EpwRows& rows, bool has_rain) {
  WindRose rose;
  double all_mm = 0;
  double known_mm = 0;
  for (const WeatherHour& hour : rows.hours) {
    const double rain_mm = has_rain ? hour.rain_mm.value_or(0) : 1;
    all_mm += rain_mm;
    // A calm has no direction.
    if (rain_mm == 0 || !hour.wind_speed || (!hour.wind_bearing && *hour.wind_speed > 0)) continue;
    known_mm += rain_mm;
    const auto sector = std::lround(hour.wind_bearing.value_or(0) / WindRose::sector_degrees);
    rose.driven.at(sector % WindRose::sector_count) +=
        driving_rain_factor * *hour.wind_speed * std::pow(rain_mm, 8.0 / 9);
  }
  if (known_mm < all_mm / 2 || rose.total() == 0) return std::nullopt;
  for (double& share : rose.driven) share = to_places(share / known_mm, 4);
  return rose;
}

/// A total over several hours is shared among those of them that have no figure of their own. Shorter totals go first,
/// since a day's may include them.
void spread_rain_totals(std::vector<WeatherHour>& hours) {
  std::multimap<int, std::pair<std::size_t, double>> totals;
  for (std::size_t i = 0; i < hours.size(); ++i) {
    const WeatherHour& hour = hours[i];
    // Some files give every hour its own rain, whatever count stands beside it.
    const auto is_alike = [&](std::size_t j) {
      return j < hours.size() && hours[j].rain_mm && hours[j].rain_hours == hour.rain_hours;
    };
    if (hour.rain_mm && hour.rain_hours > 1 && !is_alike(i - 1) && !is_alike(i + 1)) {
      totals.insert({hour.rain_hours, {i, *hour.rain_mm}});
    }
  }
  for (const auto& entry : totals) hours[entry.second.first].rain_mm.reset();
  const auto is_open = [](const WeatherHour& hour) {
    return !hour.rain_mm || (hour.rain_mm == 0 && hour.rain_hours < 1);
  };
  for (const auto& [count, total] : totals) {
    const auto span = std::span(hours).first(total.first + 1).last(std::min<std::size_t>(count, total.first + 1));
    double left_mm = total.second;
    for (const WeatherHour& hour : span) left_mm -= hour.rain_mm.value_or(0);
    const double each_mm = std::max(left_mm, 0.0) / static_cast<double>(std::ranges::count_if(span, is_open));
    for (WeatherHour& hour : span) {
      if (!is_open(hour)) continue;
      hour.rain_mm = each_mm;
      hour.rain_hours = 1;
    }
  }
}

/// Stations write 0 for a wind that is calm, variable or not measured, and 360 for north. Only in a file that has other
/// bearings, and never 360, is 0 north.
void forget_unknown_bearings(std::vector<WeatherHour>& hours) {
  const double most = std::ranges::max(hours, {}, &WeatherHour::wind_bearing).wind_bearing.value_or(0);
  for (WeatherHour& hour : hours) {
    if (hour.wind_bearing == 0 && (most == 0 || most == 360)) hour.wind_bearing.reset();
  }
}

/// Why the record of rain can't be right, or empty. 305 mm is the most that has been measured in an hour, and the
/// wettest cities have a few hours a year over 50 mm.
std::string rain_fault(const EpwRows& rows, double rainfall_mm) {
  if (rainfall_mm == 0) return "its rain is 0 in every hour, which is a gap in the record and not a desert";
  double most_mm = 0;
  int downpours = 0;
  bool is_whole = true;
  for (const WeatherHour& hour : rows.hours) {
    const double mm = hour.rain_mm.value_or(0);
    most_mm = std::max(most_mm, mm);
    downpours += mm > 50 ? 1 : 0;
    is_whole = is_whole && mm == std::floor(mm);
  }
  if (most_mm <= 305 && downpours < 15 * rows.years && rainfall_mm <= (is_whole ? 4000 : 12'000)) return "";
  return fmt::format(
      "its rain adds up to {:.0f} mm, with {:g} in one hour, so it seems to be in tenths of a millimetre", rainfall_mm,
      most_mm);
}

}  // namespace

Weather parse_weather(std::string_view text, const std::string& name, Journal& journal) {
  EpwRows rows = parse_epw_rows(text, name);
  spread_rain_totals(rows.hours);
  forget_unknown_bearings(rows.hours);
  const YearlyMean temperature(rows, &WeatherHour::temperature_c);
  const YearlyMean humidity(rows, &WeatherHour::humidity_percent);
  const YearlyMean rain(rows, &WeatherHour::rain_mm);
  for (const std::string& fault : {temperature.fault("temperature"), humidity.fault("humidity")}) {
    if (!fault.empty()) fail("{}: {}; give a file with a whole year", name, fault);
  }

  Weather weather{.place = rows.place,
                  .latitude = rows.latitude,
                  .temperature_c = to_places(temperature.mean(), 2),
                  .humidity_percent = to_places(std::min(humidity.mean(), 100.0), 2),
                  .rainfall_mm = to_places(rain.mean() * hours_a_year, 1),
                  .faults = {},
                  .wind_rose = {}};
  const std::string gap = rain.fault("rain");
  const std::string bad_rain = gap.empty() ? rain_fault(rows, weather.rainfall_mm) : gap;
  if (!bad_rain.empty()) weather.faults["rainfall"] = bad_rain;
  if (humidity.mean() < 2) {
    weather.faults["humidity"] = fmt::format("its mean humidity is {:.2g}, so it is not in per cent", humidity.mean());
  }
  if (temperature.mean() > 36) {
    weather.faults["temperature"] =
        fmt::format("its mean temperature is {:.0f}, so it is not in degrees Celsius", temperature.mean());
  }

  const int missing = std::max({temperature.missing(), humidity.missing(), bad_rain.empty() ? rain.missing() : 0});
  if (missing > 0) {
    journal.warn(fmt::format("{}: {} of its hours are missing or have gaps; each month's other hours stand in for them",
                             name, missing));
  }
  weather.wind_rose = rose_of(rows, bad_rain.empty());
  if (!weather.wind_rose)
    journal.warn(fmt::format("{}: its wind is missing or has no bearings, so rain comes from all sides alike", name));
  return weather;
}

}  // namespace patina
