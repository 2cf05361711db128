#include "patina/weather/trend.h"

#include "patina/core/error.h"
#include "patina/core/quantities.h"
#include "patina/core/text.h"

namespace patina {

double Trend::at(double year) const {
  const auto next = std::ranges::upper_bound(keys, year, {}, &Key::year);
  if (next == keys.begin()) return keys.front().value;
  if (next == keys.end()) return keys.back().value;
  const Key& last = *(next - 1);
  return std::lerp(last.value, next->value, (year - last.year) / (next->year - last.year));
}

double Trend::least() const {
  return std::ranges::min(keys, {}, &Key::value).value;
}

double Trend::most() const {
  return std::ranges::max(keys, {}, &Key::value).value;
}

void parse_value(std::string_view text, Trend& value) {
  constexpr std::size_t max_keys = 1000;
  if (text.find('=') == std::string_view::npos) {
    value = parse<double>(text);
    return;
  }
  std::vector<Trend::Key> keys;
  for (const std::string& key : split(text, text.find(';') == std::string_view::npos ? "," : ";")) {
    const std::vector<std::string> sides = split(key, "=");
    if (sides.size() != 2) fail("'{}' is not a year and its figure, such as 1960=150", key);
    keys.push_back({parse<double>(sides[0]), parse<double>(sides[1])});
    if (keys.size() > max_keys) fail("the limit is {} years with a figure", max_keys);
    if (keys.size() > 1 && keys.back().year <= keys[keys.size() - 2].year) fail("the years must rise, at '{}'", key);
  }
  value.keys = std::move(keys);
}

std::string format_value(const Trend& value) {
  return fmt::format("{}", value);
}

std::string value_hint(const Trend& /*value*/) {
  return "NUMBER|YEAR=NUMBER,...";
}

}  // namespace patina
