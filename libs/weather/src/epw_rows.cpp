// The EnergyPlus weather format: eight lines of header, then a row an hour. Fields are counted from 1, as its manual
// does.
#include "epw_rows.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "patina/core/error.h"
#include "patina/core/text.h"
#include "patina/core/text_reading.h"

namespace patina {
namespace {

constexpr std::array days_a_month{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

struct EpwField {
  std::size_t number;
  const char* name;
  double least;
  double most;
  double missing;  ///< this or more stands for no value
};

constexpr EpwField month_field{2, "month", 1, 12, 1e9};
constexpr EpwField day_field{3, "day", 1, 31, 1e9};
constexpr EpwField hour_field{4, "hour", 1, 24, 1e9};
constexpr EpwField temperature_field{7, "temperature", -90, 70, 99};
constexpr EpwField humidity_field{9, "humidity", 0, 110, 999};
constexpr EpwField bearing_field{21, "wind direction", 0, 360, 999};
constexpr EpwField speed_field{22, "wind speed", 0, 90, 99};
constexpr EpwField rain_field{34, "rain", 0, 998, 999};
constexpr EpwField span_field{35, "count of hours of rain", -98, 98, 99};
constexpr EpwField latitude_field{7, "latitude", -90, 90, 1e9};

/// One line's fields. A spreadsheet may have saved it with semicolons or tabs, and then with decimal commas too.
class EpwLine {
 public:
  void read(std::string_view line) {
    const std::size_t first_mark = line.find_first_of(",;\t");
    const char separator = first_mark == std::string_view::npos ? ',' : line[first_mark];
    fields_.clear();
    bool is_quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= line.size(); ++i) {
      if (i < line.size() && line[i] == '"') is_quoted = !is_quoted;
      if (i < line.size() && (line[i] != separator || is_quoted)) continue;
      std::string_view field = trim(line.substr(start, i - start));
      if (field.size() >= 2 && field.front() == '"' && field.back() == '"') field = field.substr(1, field.size() - 2);
      fields_.push_back(field);
      start = i + 1;
    }
    written_ = fields_.size();
    while (!fields_.empty() && fields_.back().empty()) fields_.pop_back();
  }

  bool is_blank() const { return fields_.empty(); }
  /// With the empty ones at its end.
  std::size_t field_count() const { return written_; }
  std::string_view text(std::size_t number) const { return number <= fields_.size() ? fields_[number - 1] : ""; }

  std::optional<double> value(const EpwField& field) const {
    const std::string_view typed = text(field.number);
    if (typed.empty()) return std::nullopt;
    const std::optional<double> read = read_number(typed);
    if (!read) fail("the {} in field {} is '{}', which is no number", field.name, field.number, typed.substr(0, 40));
    const double number = *read;
    // Some converters mark a gap with -999 or -9999.
    if (number >= field.missing || number <= -99) return std::nullopt;
    if (!(number >= field.least && number <= field.most)) {
      fail("the {} in field {} is {}, and must be from {} to {}", field.name, field.number, typed, field.least,
           field.most);
    }
    return number;
  }

  double required(const EpwField& field) const {
    const std::optional<double> number = value(field);
    if (!number) fail("the {} in field {} is missing", field.name, field.number);
    return *number;
  }

 private:
  std::vector<std::string_view> fields_;
  std::size_t written_ = 0;
};

/// Takes the lines one by one.
class EpwReader {
 public:
  void add(const EpwLine& line) {
    if (!has_location_) return read_location(line);
    const std::string_view year = line.text(1);
    if (!year.empty() && year.find_first_not_of("0123456789") == std::string_view::npos) return read_hour(line);
    if (first_hour_) fail("this is no row of an hour, which starts with its year");
    if (lower_case(year) == "data periods" && line.value({3, "count of rows an hour", 1, 60, 1e9}).value_or(1) != 1) {
      fail("it has {} rows an hour, and only hourly files are read", line.text(3));
    }
  }

  EpwRows finish() && {
    if (!has_location_) fail("the file is empty");
    if (!first_hour_) fail("the file is cut short: it has no hours; download it again");
    if (last_hour_ != hours_a_year - 1 && last_hour_ + 1 != *first_hour_) {
      fail("the file is cut short: it ends on {}, before its year does; download it again", last_date_);
    }
    // A year that doesn't start in January passes one new year's day.
    rows_.years = std::max(1, new_years_ + (last_hour_ == hours_a_year - 1 ? 1 : 0));
    return std::move(rows_);
  }

 private:
  void read_location(const EpwLine& line) {
    if (lower_case(line.text(1)) != "location") {
      fail("this is no EnergyPlus weather file, which starts with LOCATION; if it is in a .zip, unpack it");
    }
    rows_.place = line.text(2).empty() ? "an unnamed place" : line.text(2);
    if (!line.text(4).empty()) rows_.place += fmt::format(", {}", line.text(4));
    // Older files name their places in Latin-1.
    std::ranges::replace_if(
        rows_.place, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
    rows_.latitude = line.required(latitude_field);
    has_location_ = true;
  }

  void read_hour(const EpwLine& line) {
    if (!first_hour_) field_count_ = std::clamp(line.field_count(), speed_field.number, rain_field.number);
    if (line.field_count() < field_count_) {
      fail("the file is cut short or damaged: this row has {} fields, and needs {}; download it again",
           line.field_count(), field_count_);
    }
    const int month = static_cast<int>(line.required(month_field)) - 1;
    const auto day = static_cast<int>(line.required(day_field));
    const auto hour = static_cast<int>(line.required(hour_field));
    if (month == 1 && day == 29) return;
    if (day > days_a_month.at(month)) fail("month {} has no day {}", month + 1, day);

    const int of_year = 24 * std::accumulate(days_a_month.begin(), days_a_month.begin() + month, day - 1) + hour - 1;
    if (first_hour_ && of_year <= last_hour_) {
      if (last_hour_ - of_year < hours_a_year / 2) fail("this hour is repeated or out of order, after {}", last_date_);
      ++new_years_;
    }
    first_hour_ = first_hour_.value_or(of_year);
    last_hour_ = of_year;
    last_date_ = fmt::format("day {} of month {} at hour {}", day, month + 1, hour);
    rows_.hours.push_back({month, line.value(temperature_field), line.value(humidity_field), line.value(bearing_field),
                           line.value(speed_field), line.value(rain_field),
                           static_cast<int>(line.value(span_field).value_or(0))});
  }

  EpwRows rows_;
  bool has_location_ = false;
  std::size_t field_count_ = 0;
  std::optional<int> first_hour_;  ///< of the year, from 0
  int last_hour_ = 0;
  std::string last_date_;
  int new_years_ = 0;
};

}  // namespace

EpwRows parse_epw_rows(std::string_view text, const std::string& name) {
  EpwReader reader;
  EpwLine line;
  std::size_t number = 0;
  try {
    for_each_line(text, [&](std::size_t own, std::string_view letters) {
      number = own;
      line.read(letters);
      // DOS ends a file with control-Z.
      if (!line.is_blank() && line.text(1) != "\x1a") reader.add(line);
    });
    return std::move(reader).finish();
  } catch (const Error& error) {
    fail("{}:{}: {}", name, std::max<std::size_t>(number, 1), error.what());
  }
}

}  // namespace patina
