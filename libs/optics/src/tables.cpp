#include "patina/optics/tables.h"

#include <charconv>
#include <optional>

#include "patina/core/error.h"
#include "patina/core/text.h"

namespace patina {
namespace {

struct TableRow {
  std::vector<double> numbers;  ///< the wavelength first
  std::size_t line = 0;
};

/// A run of rows, and the last words above it, in lower case.
struct TableBlock {
  std::string heading;
  std::vector<TableRow> rows;
};

std::vector<std::string> filled_cells(std::string_view line, std::string_view separators) {
  std::vector<std::string> cells = split(line, separators);
  std::erase(cells, "");
  return cells;
}

/// A comma parts cells only where nothing else does.
std::vector<std::string> cells_of(std::string_view line) {
  if (line.find_first_of(";\t") != std::string_view::npos) return filled_cells(line, ";\t\"");
  if (line.find('"') != std::string_view::npos) {
    std::vector<std::string> cells;
    const std::vector<std::string> pieces = split(line, "\"");
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const bool is_quoted = i % 2 == 1;
      for (std::string& cell : filled_cells(pieces[i], is_quoted ? "\"" : ", ")) cells.push_back(std::move(cell));
    }
    return cells;
  }
  const bool is_spaced = line.find(' ') != std::string_view::npos && line.find(", ") == std::string_view::npos &&
                         line.find(" ,") == std::string_view::npos;
  return filled_cells(line, is_spaced ? " " : ",");
}

std::optional<double> cell_number(std::string cell) {
  std::replace(cell.begin(), cell.end(), ',', '.');
  if (cell.ends_with('%')) cell = std::string(trim(cell.substr(0, cell.size() - 1)));
  double number = 0;
  const char* end = cell.data() + cell.size();
  const auto [stop, error] = std::from_chars(cell.data(), end, number);
  if (error != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::vector<std::string> table_lines(std::string_view text, const std::string& file) {
  if (text.find('\0') != std::string_view::npos) fail("{}: this is not plain text; save it as CSV in UTF-8", file);
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return split(text, text.find('\n') == std::string_view::npos ? "\r" : "\n");
}

std::vector<TableBlock> table_blocks(std::string_view text, const std::string& file) {
  const std::vector<std::string> lines = table_lines(text, file);
  const bool is_yaml = std::find(lines.begin(), lines.end(), "DATA:") != lines.end();
  bool in_data = !is_yaml;
  std::vector<TableBlock> blocks(1);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(std::string_view(lines[i]).substr(0, lines[i].find('#')));
    const std::vector<std::string> cells = cells_of(line);
    TableRow row{{}, i + 1};
    for (const std::string& cell : cells) {
      if (const std::optional<double> number = cell_number(cell)) row.numbers.push_back(*number);
    }
    if (cells.empty()) continue;
    if (in_data && row.numbers.size() == cells.size() && cells.size() > 1) {
      blocks.back().rows.push_back(std::move(row));
    } else if (is_yaml && (!in_data || line.find(':') != std::string_view::npos)) {
      in_data = line.starts_with("data:");
      if (line.starts_with("- type:")) blocks.push_back({lower_case(line), {}});
    } else if (blocks.back().rows.empty() && row.numbers.size() < 2) {
      blocks.back().heading = lower_case(line);
    } else if (row.numbers.empty()) {
      blocks.push_back({lower_case(line), {}});
    } else if (!blocks.back().rows.empty() || cell_number(cells[0])) {
      fail("{}:{}: `{}` is not a row of numbers; mend it, or start it with #", file, i + 1, line.substr(0, 80));
    }
  }
  std::erase_if(blocks, [](const TableBlock& block) { return block.rows.empty(); });
  if (blocks.empty())
    fail("{}: there is no table here; each row needs a wavelength and its values, not a formula", file);
  return blocks;
}

bool heading_has(const TableBlock& block, std::string_view word) {
  const std::vector<std::string> words = split(block.heading, ",;\t \"()[]_:");
  return std::find(words.begin(), words.end(), word) != words.end();
}

void require_columns(const TableBlock& block, std::size_t count, std::string_view what, const std::string& file) {
  for (const TableRow& row : block.rows) {
    if (row.numbers.size() != count) {
      fail("{}:{}: this row has {} numbers, and needs {}: {}; with decimal commas, part them by semicolons", file,
           row.line, row.numbers.size(), count, what);
    }
  }
}

Curve column_curve(TableBlock block, std::size_t column, double low, double high, const std::string& file) {
  if (heading_has(block, "ev")) fail("{}: this table is by energy; give wavelengths, in um or nm", file);
  std::stable_sort(block.rows.begin(), block.rows.end(),
                   [](const TableRow& a, const TableRow& b) { return a.numbers[0] < b.numbers[0]; });
  const double first = block.rows.front().numbers[0];
  const double last = block.rows.back().numbers[0];
  const auto spans_light = [&](double unit_nm) { return first * unit_nm <= 450.001 && last * unit_nm >= 649.999; };
  // Only a table from X-rays to the far infrared fits both units, and those come in micrometres.
  const double unit_nm = spans_light(1000) && !(spans_light(1) && heading_has(block, "nm")) ? 1000 : 1;
  if (!spans_light(unit_nm)) {
    fail("{}: the wavelengths go from {} to {}, and must span 450 to 650 nm, or 0.45 to 0.65 um", file, first, last);
  }
  Curve curve;
  for (const TableRow& row : block.rows) {
    const double wavelength_nm = row.numbers[0] * unit_nm;
    const double value = row.numbers[column];
    if (wavelength_nm >= 380 && wavelength_nm <= 780 && (value < low || value > high)) {
      fail("{}:{}: {} is out of range; the limits are {} to {}", file, row.line, value, low, high);
    }
    curve.wavelengths_nm.push_back(std::clamp(wavelength_nm, 0.0, 1e9));
    curve.values.push_back(std::clamp(value, low, high));
  }
  return curve;
}

}  // namespace

IndexCurves parse_index_table(std::string_view text, const std::string& file) {
  const std::vector<TableBlock> blocks = table_blocks(text, file);
  if (blocks.size() == 1 && blocks[0].rows[0].numbers.size() == 2) {
    fail("{}: this table has only one of n and k; both are needed", file);
  }
  const auto n_curve = [&](const TableBlock& block, std::size_t column) {
    return column_curve(block, column, 1e-3, 100, file);
  };
  const auto k_curve = [&](const TableBlock& block, std::size_t column) {
    return column_curve(block, column, 0, 100, file);
  };
  if (blocks.size() == 1) {
    require_columns(blocks[0], 3, "a wavelength, n and k", file);
    const std::vector<std::string> words = filled_cells(blocks[0].heading, ",;\t \"");
    const bool k_is_first = words.size() >= 2 && words.back() == "n" && words[words.size() - 2] == "k";
    return {n_curve(blocks[0], k_is_first ? 2 : 1), k_curve(blocks[0], k_is_first ? 1 : 2)};
  }
  const bool k_is_first = heading_has(blocks[0], "k");
  const TableBlock& n = blocks[k_is_first ? 1 : 0];
  const TableBlock& k = blocks[k_is_first ? 0 : 1];
  if (blocks.size() > 2 || !heading_has(k, "k") || heading_has(n, "k")) {
    fail("{}:{}: a second table starts here; give one, or one headed n and one headed k", file, blocks[1].rows[0].line);
  }
  require_columns(n, 2, "a wavelength and n", file);
  require_columns(k, 2, "a wavelength and k", file);
  return {n_curve(n, 1), k_curve(k, 1)};
}

Curve parse_reflectance_table(std::string_view text, const std::string& file) {
  const std::vector<TableBlock> blocks = table_blocks(text, file);
  if (blocks.size() > 1) fail("{}:{}: a second table starts here; give one", file, blocks[1].rows[0].line);
  require_columns(blocks[0], 2, "a wavelength and a reflectance", file);
  const bool is_percent =
      std::any_of(blocks[0].rows.begin(), blocks[0].rows.end(), [](const TableRow& row) { return row.numbers[1] > 2; });
  const double whole = is_percent ? 100 : 1;
  // Noise takes a measurement a little past either end.
  Curve curve = column_curve(blocks[0], 1, -0.05 * whole, 1.1 * whole, file);
  for (double& value : curve.values) value = std::clamp(value / whole, 0.0, 1.0);
  return curve;
}

}  // namespace patina
