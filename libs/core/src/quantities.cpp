#include "patina/core/quantities.h"

#include <fmt/format.h>

#include <charconv>
#include <span>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

// In metres. The micro sign, the Greek mu and its capital look alike, and keyboards give any of them.
constexpr Unit length_units[] = {{"nm", 1e-9},      {"um", 1e-6},     {"\u00b5m", 1e-6}, {"\u03bcm", 1e-6},
                                 {"\u039cm", 1e-6}, {"micron", 1e-6}, {"microns", 1e-6}, {"mm", 1e-3},
                                 {"cm", 1e-2},      {"m", 1},         {"km", 1e3},       {"in", 0.0254},
                                 {"ft", 0.3048}};

// In years.
constexpr Unit age_units[] = {{"", 1},
                              {"y", 1},
                              {"yr", 1},
                              {"yrs", 1},
                              {"year", 1},
                              {"years", 1},
                              {"mo", 1. / 12},
                              {"month", 1. / 12},
                              {"months", 1. / 12},
                              {"week", 7 / 365.25},
                              {"weeks", 7 / 365.25},
                              {"d", 1 / 365.25},
                              {"day", 1 / 365.25},
                              {"days", 1 / 365.25}};

struct Measure {
  double number = 0;
  std::string unit;
};

Measure read_measure(std::string_view typed) {
  std::string text = lower_case(trim(typed));
  if (text.starts_with("\u2212")) text.replace(0, 3, "-");
  if (text.starts_with('+')) text.erase(0, 1);

  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    const std::size_t digits = std::min(text.find_first_not_of("0123456789", comma + 1), text.size()) - comma - 1;
    if (digits == 3 && text.find_first_of("123456789") < comma) {
      fail("'{}' is ambiguous, as its comma may mark thousands or decimals; use a decimal point, or none", typed);
    }
    if (digits > 0) text[comma] = '.';
  }

  Measure measure;
  const auto result = std::from_chars(text.data(), text.data() + text.size(), measure.number);
  if (result.ec != std::errc{} || !std::isfinite(measure.number)) fail("'{}' is not a number", typed);
  measure.unit = trim(std::string_view(text).substr(result.ptr - text.data()));
  return measure;
}

const Unit* find_unit(std::span<const Unit> units, std::string_view name) {
  const auto found = std::find_if(units.begin(), units.end(), [&](const Unit& unit) { return unit.name == name; });
  return found == units.end() ? nullptr : &*found;
}

/// A length in units of `unit_m` metres.
double read_length(std::string_view text, double unit_m, std::string_view usual_unit) {
  const Measure measure = read_measure(text);
  if (measure.unit.empty()) {
    if (measure.number == 0) return 0;
    fail("'{}' has no unit; write it as {}{}", text, measure.number, usual_unit);
  }
  const Unit* unit = find_unit(length_units, measure.unit);
  if (unit == nullptr) fail("'{}' has an unknown unit; use nm, um, mm, cm, m, km, in or ft", text);
  const double length = measure.number * (unit->size / unit_m);
  if (!std::isfinite(length)) fail("'{}' is too large", text);
  // Rounded to 15 digits, so that 0.012mm and 12um are the very same number.
  return read_measure(fmt::format("{:.15g}", length)).number;
}

}  // namespace

void parse_value(std::string_view text, bool& value) {
  const std::string word = lower_case(trim(text));
  value = word == "true" || word == "yes" || word == "on" || word == "1";
  if (!value && word != "false" && word != "no" && word != "off" && word != "0") {
    fail("'{}' is neither true nor false", text);
  }
}

void parse_value(std::string_view text, int& value) {
  const auto number = parse<double>(text);
  if (number != std::floor(number)) fail("'{}' is not a whole number", text);
  if (std::abs(number) > std::numeric_limits<int>::max()) {
    fail("'{}' is too large; the limit is {}", text, std::numeric_limits<int>::max());
  }
  value = static_cast<int>(number);
}

void parse_value(std::string_view text, double& value) {
  const Measure measure = read_measure(text);
  if (!measure.unit.empty()) fail("'{}' is not a plain number", text);
  value = measure.number;
}

void parse_value(std::string_view text, std::string& value) {
  value = text;
}

void parse_value(std::string_view text, std::filesystem::path& value) {
  if (text.empty()) fail("the path is empty");
  value = text;
}

void parse_value(std::string_view text, std::vector<std::string>& value) {
  value = split(text, ",");
}

void parse_value(std::string_view text, V3d& value) {
  const std::vector<std::string> numbers = split(text, text.find(';') == std::string_view::npos ? "," : ";");
  if (numbers.size() != 3) fail("'{}' is not three numbers, such as 1,2.5,-3", text);
  value = {parse<double>(numbers[0]), parse<double>(numbers[1]), parse<double>(numbers[2])};
}

void parse_value(std::string_view text, Thickness& value) {
  value.micrometres = read_length(text, 1e-6, "um");
}

void parse_value(std::string_view text, Length& value) {
  value.metres = read_length(text, 1, "m");
}

void parse_value(std::string_view text, PatternLength& value) {
  const Measure measure = read_measure(text);
  value = measure.unit == "%" ? PatternLength::percent(measure.number)
                              : PatternLength{read_length(text, 1, "cm, or as a share such as 1.5%"), false};
}

void parse_value(std::string_view text, Age& value) {
  const Measure measure = read_measure(text);
  const Unit* unit = find_unit(age_units, measure.unit);
  if (unit == nullptr) fail("'{}' is not an age; write years, or a number with days, weeks or months", text);
  value.years = measure.number * unit->size;
}

void parse_value(std::string_view text, PixelSize& value) {
  const std::vector<std::string> sides = split(text, "xX");
  if (sides.empty() || sides.size() > 2) fail("'{}' is not a size, such as 1280x720", text);
  value = {parse<int>(sides.front()), parse<int>(sides.back())};
  if (value.width < 1 || value.height < 1) fail("'{}' has a side under one pixel", text);
}

std::string format_value(bool value) {
  return value ? "true" : "false";
}

std::string format_value(int value) {
  return std::to_string(value);
}

std::string format_value(double value) {
  return fmt::format("{}", value);
}

std::string format_value(const std::string& value) {
  return value;
}

std::string format_value(const std::filesystem::path& value) {
  return value.string();
}

std::string format_value(const std::vector<std::string>& value) {
  return join(value, ",");
}

std::string format_value(const V3d& value) {
  return fmt::format("{},{},{}", value.x, value.y, value.z);
}

std::string format_value(Thickness value) {
  return fmt::format("{}um", value.micrometres);
}

std::string format_value(Length value) {
  return fmt::format("{}m", value.metres);
}

std::string format_value(PatternLength value) {
  return fmt::format("{}{}", value.value, value.relative ? "%" : "m");
}

std::string format_value(Age value) {
  return format_value(value.years);
}

std::string format_value(PixelSize value) {
  return fmt::format("{}x{}", value.width, value.height);
}

}  // namespace patina
