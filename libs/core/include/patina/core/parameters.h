#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "patina/core/error.h"
#include "patina/core/quantities.h"

// A parameter is declared once. A plain struct holds the values, with the defaults as its initialisers, and its
// `declare` binds each to a name:
//
//     struct Coat {
//       Thickness thickness{1};
//       void declare(Parameters& p) { p.add("thickness", thickness, "how thick the coat is").range(0, 1e4); }
//     };
//
// The flag, the TOML key, the help, the check, the stored header and the reference page all come from that.
namespace patina {

struct Parameter {
  std::string name;         ///< the flag without its dashes, and the TOML key, where `_` may stand for `-`
  std::string former_name;  ///< that stored files and scripts may have; empty if it never had another
  std::string help;
  std::string group;         ///< a heading in help
  std::string hint;          ///< the type in help, such as "LENGTH"; empty for a switch
  std::string default_text;  ///< empty if there is no default
  std::optional<std::pair<double, double>> limits;
  bool is_required = false;
  bool is_repeatable = false;
  bool is_path = false;  ///< relative to the file that it is read from, and never stored in a header
  bool is_incidental = false;
  bool is_positional = false;
  bool was_set = false;
  char letter = 0;
  /// Parses and stores a value. Returns its magnitude if it has one.
  std::function<std::optional<double>(std::string_view)> assign;
  /// The present value as text: none if it is unset, several if it is repeatable.
  std::function<std::vector<std::string>()> texts;

  /// Ends included, in the type's own unit: micrometres, metres, years.
  Parameter& range(double low, double high);
  Parameter& required();
  /// It doesn't affect the result, so headers and hashes leave it out.
  Parameter& incidental();
  /// On the command line it has no flag.
  Parameter& positional();
  Parameter& short_flag(char flag);
  Parameter& shown_as(std::string type_hint);
  Parameter& formerly(std::string earlier_name);

  /// Throws an Error that quotes the value; the caller adds where it came from.
  void set(std::string_view text);
  /// "0 to 10000um", or empty.
  std::string range_text() const;
};

/// Values by name, as text.
using Settings = std::map<std::string, std::string>;

/// A list of parameters, bound to variables that must outlive it.
class Parameters {
 public:
  template <class T>
  Parameter& add(const std::string& name, T& value, const std::string& help) {
    return insert(
        name, help, value_hint(value), std::is_same_v<T, std::filesystem::path>,
        [&value](std::string_view text) { return store(text, value); },
        [&value] { return std::vector{format_value(value)}; });
  }

  template <class T>
  Parameter& add(const std::string& name, std::optional<T>& value, const std::string& help) {
    return insert(
        name, help, value_hint(T{}), std::is_same_v<T, std::filesystem::path>,
        [&value](std::string_view text) { return store(text, value.emplace()); },
        [&value] { return value ? std::vector{format_value(*value)} : std::vector<std::string>{}; });
  }

  /// A flag that may be given many times, or a TOML array.
  template <class T>
  Parameter& add_each(const std::string& name, std::vector<T>& values, const std::string& help) {
    Parameter& parameter = insert(
        name, help, value_hint(T{}), std::is_same_v<T, std::filesystem::path>,
        [&values](std::string_view text) { return store(text, values.emplace_back()); },
        [&values] {
          std::vector<std::string> texts;
          texts.reserve(values.size());
          for (const T& value : values) texts.push_back(format_value(value));
          return texts;
        });
    parameter.is_repeatable = true;
    return parameter;
  }

  /// One of several words, in any letter case. `words` are in the order of the enumeration's values, from 0.
  template <class Enum>
  Parameter& add_choice(const std::string& name, Enum& value, const std::vector<std::string>& words,
                        const std::string& help) {
    return insert(
        name, help, choice_hint(words), false,
        [&value, words](std::string_view text) -> std::optional<double> {
          value = static_cast<Enum>(choose(text, words));
          return std::nullopt;
        },
        [&value, words] { return std::vector{words[static_cast<std::size_t>(value)]}; });
  }

  /// The parameters added from here on stand under this heading in help.
  void begin_group(std::string heading) { group_ = std::move(heading); }

  /// Null if there is none of that name. Letter case is ignored, and `_` is `-`.
  Parameter* find(std::string_view name);
  /// Throws for an unknown name, with the nearest known one, and for a bad value.
  void set(std::string_view name, std::string_view text);
  /// Throws if a required parameter was not set.
  void check_required() const;
  /// The values that affect the result, for a header or a hash. Paths are left out: hash the files.
  Settings resolved() const;

  std::deque<Parameter>& list() { return list_; }
  const std::deque<Parameter>& list() const { return list_; }

 private:
  template <class T>
  static std::optional<double> store(std::string_view text, T& value) {
    parse_value(text, value);
    if constexpr (requires { magnitude(value); }) return magnitude(value);
    return std::nullopt;
  }
  static std::size_t choose(std::string_view text, const std::vector<std::string>& words);
  static std::string choice_hint(const std::vector<std::string>& words);
  Parameter& insert(std::string name, std::string help, std::string hint, bool is_path,
                    decltype(Parameter::assign) assign, decltype(Parameter::texts) texts);

  std::deque<Parameter> list_;
  std::string group_ = "Options";
};

/// The resolved values of any struct that has a `declare`.
template <class Options>
Settings resolved_settings(Options options) {
  Parameters parameters;
  options.declare(parameters);
  return parameters.resolved();
}

/// A word on a command line with flags of its own, such as `coat --layer wax`, as it was typed.
struct TypedStep {
  std::string name;
  std::vector<std::pair<std::string, std::string>> arguments;
};

}  // namespace patina
