#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "patina/core/vectors.h"

// The values that users type. Each type has three overloads, which is all that `Parameters` needs, so another library
// can add a type of its own: `parse_value` throws an Error that quotes the text, `format_value` gives text that parses
// back to the same value, and `value_hint` names the type in help. None depends on the locale.
namespace patina {

/// "12um", "12 µm", "0.012mm", "40nm". The unit is required, except for 0.
struct Thickness {
  double micrometres = 0;
};

/// "46m", "2cm", "3in". The unit is required, except for 0.
struct Length {
  double metres = 0;

  bool operator==(const Length&) const = default;
};

/// A size on the object: a length, or a share of the pattern size such as "1.5%".
struct PatternLength {
  double value = 0;  ///< metres, or per cent if `relative`
  bool relative = false;

  static constexpr PatternLength percent(double share) { return {share, true}; }
  constexpr double metres(double pattern_size_m) const { return relative ? value / 100 * pattern_size_m : value; }
};

/// "25", "25y", "6 months", "10 days". A bare number is years.
struct Age {
  double years = 0;
};

/// "1280x720", or "512" for a square.
struct PixelSize {
  int width = 0;
  int height = 0;
};

void parse_value(std::string_view text, bool& value);
void parse_value(std::string_view text, int& value);
/// A decimal comma is accepted, except before exactly three digits, where it could be a thousands mark.
void parse_value(std::string_view text, double& value);
void parse_value(std::string_view text, std::string& value);
void parse_value(std::string_view text, std::filesystem::path& value);
/// "a,b,c".
void parse_value(std::string_view text, std::vector<std::string>& value);
/// "1,2.5,-3".
void parse_value(std::string_view text, V3d& value);
void parse_value(std::string_view text, Thickness& value);
void parse_value(std::string_view text, Length& value);
void parse_value(std::string_view text, PatternLength& value);
void parse_value(std::string_view text, Age& value);
void parse_value(std::string_view text, PixelSize& value);

std::string format_value(bool value);
std::string format_value(int value);
std::string format_value(double value);
std::string format_value(const std::string& value);
std::string format_value(const std::filesystem::path& value);
std::string format_value(const std::vector<std::string>& value);
std::string format_value(const V3d& value);
std::string format_value(Thickness value);
std::string format_value(Length value);
std::string format_value(PatternLength value);
std::string format_value(Age value);
std::string format_value(PixelSize value);

// clang-format off
inline std::string value_hint(bool) { return ""; }
inline std::string value_hint(int) { return "INT"; }
inline std::string value_hint(double) { return "NUMBER"; }
inline std::string value_hint(const std::string&) { return "TEXT"; }
inline std::string value_hint(const std::filesystem::path&) { return "FILE"; }
inline std::string value_hint(const std::vector<std::string>&) { return "A,B,..."; }
inline std::string value_hint(const V3d&) { return "X,Y,Z"; }
inline std::string value_hint(Thickness) { return "THICKNESS"; }
inline std::string value_hint(Length) { return "LENGTH"; }
inline std::string value_hint(PatternLength) { return "LENGTH|%"; }
inline std::string value_hint(Age) { return "YEARS"; }
inline std::string value_hint(PixelSize) { return "WxH"; }

// The number that a parameter's range applies to.
inline double magnitude(double value) { return value; }
inline double magnitude(Thickness value) { return value.micrometres; }
inline double magnitude(Length value) { return value.metres; }
inline double magnitude(PatternLength value) { return value.value; }
inline double magnitude(Age value) { return value.years; }
inline double magnitude(PixelSize value) { return std::max(value.width, value.height); }
// clang-format on

template <class T>
T parse(std::string_view text) {
  T value{};
  parse_value(text, value);
  return value;
}

}  // namespace patina
