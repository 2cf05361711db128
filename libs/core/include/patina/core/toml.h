#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"

namespace patina {

/// A value of a TOML document, with where it was typed.
struct TomlNode {
  enum class Kind { scalar, array, table };

  Kind kind = Kind::scalar;
  std::string key;              ///< as typed; empty for an array's item
  std::string text;             ///< a scalar, as `parse_value` takes it
  std::vector<TomlNode> items;  ///< of an array or a table, in the order of the file
  std::string file;
  int line = 0;

  /// A table's entry, or null. Letter case is ignored, and `_` is `-`.
  const TomlNode* find(std::string_view name) const;
  /// "file:line", to start a message.
  std::string where() const;
};

TomlNode parse_toml(std::string_view text, const std::string& file);
TomlNode read_toml(const std::filesystem::path& file, Journal& journal);

/// Sets a parameter from each entry of a table, but for the keys in `handled`, and checks the required ones. An array
/// is many values of a repeatable parameter, else one value with commas. Errors start with the file and the line.
void apply_toml(const TomlNode& table, Parameters& parameters, const std::vector<std::string>& handled = {});

/// `text` as a TOML string, with its quotes.
std::string toml_string(std::string_view text);

}  // namespace patina
