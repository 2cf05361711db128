#include "patina/optics/tables.h"

#include "patina/core/error.h"
#include "table_text.h"

namespace patina {
namespace {

constexpr ColumnNames wavelength_names = "wavelength wavelengths wl lambda λ nm um µm μm";

void require_columns(const TableBlock& block, std::size_t count, std::string_view what, const std::string& file) {
  for (const TableRow& row : block.rows) {
    if (row.numbers.size() != count) {
      fail("{}:{}: this row has {} numbers, and needs {}: {}. Decimal commas need semicolons between them", file,
           row.line, row.numbers.size(), count, what);
    }
  }
}

Curve column_curve(TableBlock block, std::size_t column, double low, double high, const std::string& file) {
  if (has_name(block.heading, "ev")) fail("{}: this table is by energy; give wavelengths, in um or nm", file);
  std::stable_sort(block.rows.begin(), block.rows.end(),
                   [](const TableRow& a, const TableRow& b) { return a.numbers[0] < b.numbers[0]; });
  const double first = block.rows.front().numbers[0];
  const double last = block.rows.back().numbers[0];
  const auto spans_light = [&](double unit_nm) { return first * unit_nm <= 450.001 && last * unit_nm >= 649.999; };
  // Only a table from X-rays to the far infrared fits both units, and those come in micrometres.
  const double unit_nm = spans_light(1000) && !(spans_light(1) && has_name(block.heading, "nm")) ? 1000 : 1;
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
  const std::vector<TableBlock> blocks =
      table_blocks(text, std::array<ColumnNames, 3>{wavelength_names, "n", "k"}, file);
  const auto is_pair = [](const TableRow& row) { return row.numbers.size() == 2; };
  if (blocks.size() == 1 && std::ranges::all_of(blocks[0].rows, is_pair)) {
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
    return {n_curve(blocks[0], 1), k_curve(blocks[0], 2)};
  }
  const bool k_is_first = has_name(blocks[0].heading, "k");
  const TableBlock& n = blocks[k_is_first ? 1 : 0];
  const TableBlock& k = blocks[k_is_first ? 0 : 1];
  if (blocks.size() > 2 || !has_name(k.heading, "k") || has_name(n.heading, "k")) {
    fail("{}:{}: a second table starts here; give one, or one headed n and one headed k", file, blocks[1].rows[0].line);
  }
  require_columns(n, 2, "a wavelength and n", file);
  require_columns(k, 2, "a wavelength and k", file);
  return {n_curve(n, 1), k_curve(k, 1)};
}

Curve parse_reflectance_table(std::string_view text, const std::string& file) {
  const std::vector<TableBlock> blocks =
      table_blocks(text, std::array<ColumnNames, 2>{wavelength_names, "reflectance r"}, file);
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
