#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace patina {

/// A figure that may change with the years: "15", or "0=60,70=150,120=5". It runs straight from key to key, and stays
/// level before the first and after the last. A type for `Parameters`.
struct Trend {
  struct Key {
    double year = 0;
    double value = 0;
  };
  std::vector<Key> keys;  ///< at least one, with rising years

  /// A steady figure is a number, so this converts.
  Trend(double steady = 0) : keys{{0, steady}} {}

  double at(double year) const;
  double least() const;
  double most() const;
  bool changes() const { return least() != most(); }
};

void parse_value(std::string_view text, Trend& value);
std::string format_value(const Trend& value);
std::string value_hint(const Trend& value);

}  // namespace patina

/// Each figure is formatted as a number is, after its year if there are several.
template <>
struct fmt::formatter<patina::Trend> : formatter<double> {
  auto format(const patina::Trend& trend, format_context& context) const {
    for (const patina::Trend::Key& key : trend.keys) {
      if (trend.keys.size() > 1) fmt::format_to(context.out(), "{}{}=", &key == trend.keys.data() ? "" : ",", key.year);
      formatter<double>::format(key.value, context);
    }
    return context.out();
  }
};
