#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace patina {

struct TableRow {
  std::vector<double> numbers;  ///< the wavelength first
  std::size_t line = 0;
  bool has_percent_sign = false;
};

/// A run of rows, and the words above its wanted columns, in lower case.
struct TableBlock {
  std::string heading;
  std::vector<TableRow> rows;
};

/// The words that may head a column, in lower case, with spaces between.
using ColumnNames = std::string_view;

/// Whether any word of `text` is one of the names.
bool has_name(std::string_view text, ColumnNames names);

/// The rows of numbers in a CSV or YAML file; there is at least one. Under a heading that names the `columns`, a
/// row holds just those, in that order; the first of them needs no name if it stands first. `file` is for messages.
std::vector<TableBlock> table_blocks(std::string_view text, std::span<const ColumnNames> columns,
                                     const std::string& file);

}  // namespace patina
