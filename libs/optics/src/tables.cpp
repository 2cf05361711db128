#include "patina/optics/tables.h"

#include "patina/core/error.h"
#include "table_text.h"

namespace patina {
namespace {

constexpr ColumnNames wavelength_names = "wavelength wavelengths wl lambda λ nm um µm μm";
constexpr ColumnNames k_names = "k extinction";
constexpr ColumnNames reflectance_names = "reflectance r";

void require_columns(const TableBlock& block, std::size_t count, std::string_view what, const std::string& file) {
  for (const TableRow& row : block.rows) {
    if (row.numbers.size() != count) {
      fail("{}:{}: this row has {} numbers, and needs {}: {}. Decimal commas need semicolons between them", file,
           row.line, row.numbers.size(), count, what);
    }
  }
}

void require_quantity(const TableBlock& block, ColumnNames wanted, ColumnNames others, std::string_view what,
                      const std::string& file) {
  if (has_name(block.heading, others) && !has_name(block.heading, wanted)) {
    fail("{}: its heading is `{}`, and {} is needed; convert the table", file, block.heading.substr(0, 80), what);
  }
}

/// The nanometres in one unit of the wavelengths.
double wavelength_unit_nm(const TableBlock& block, const std::string& file) {
  if (has_name(block.heading, "ev")) fail("{}: this table is by energy; give wavelengths, in um or nm", file);
  const auto [shortest, longest] =
      std::ranges::minmax(block.rows, {}, [](const TableRow& row) { return row.numbers[0]; });
  const double first = shortest.numbers[0];
  const double last = longest.numbers[0];
  const auto spans_light = [&](double unit_nm) { return first * unit_nm <= 450.001 && last * unit_nm >= 649.999; };
  // Only a table from X-rays to the far infrared fits both units, and those come in micrometres.
  const bool is_um = spans_light(1000) && !(spans_light(1) && has_name(block.heading, "nm"));
  const double unit_nm = has_name(block.heading, "å Å angstrom angstroms") ? 0.1 : is_um ? 1000 : 1;
  if (!spans_light(unit_nm)) {
    fail("{}: the wavelengths go from {} to {}, and must span 450 to 650 nm, or 0.45 to 0.65 um", file, first, last);
  }
  return unit_nm;
}

bool is_visible(double wavelength_nm) {
  return wavelength_nm >= 380 && wavelength_nm <= 780;
}

/// As the table says, or else as its values in visible light do. The sign in a title's "70% copper" says nothing.
bool is_in_percent(const TableBlock& block, const std::string& file) {
  const std::size_t sign = block.heading.rfind('%');
  const std::string_view before = trim(std::string_view(block.heading).substr(0, sign));
  if (sign != std::string::npos && (before.empty() || before.back() < '0' || before.back() > '9')) return true;
  const double unit_nm = wavelength_unit_nm(block, file);
  return has_name(block.heading, "percent") || std::ranges::any_of(block.rows, [&](const TableRow& row) {
           return row.has_percent_sign || (is_visible(row.numbers[0] * unit_nm) && row.numbers[1] > 2);
         });
}

Curve column_curve(TableBlock block, std::size_t column, double low, double high, const std::string& file) {
  const double unit_nm = wavelength_unit_nm(block, file);
  std::ranges::stable_sort(block.rows, {}, [](const TableRow& row) { return row.numbers[0]; });
  Curve curve;
  for (const TableRow& row : block.rows) {
    const double wavelength_nm = row.numbers[0] * unit_nm;
    const double value = row.numbers[column];
    if (is_visible(wavelength_nm) && (value < low || value > high)) {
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
      table_blocks(text, std::array<ColumnNames, 3>{wavelength_names, "n refractive", k_names}, file);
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
    require_quantity(blocks[0], k_names, "e1 eps1 epsilon1 ε1 permittivity", "the refractive index n,k", file);
    require_columns(blocks[0], 3, "a wavelength, n and k", file);
    return {n_curve(blocks[0], 1), k_curve(blocks[0], 2)};
  }
  const bool k_is_first = has_name(blocks[0].heading, k_names);
  const TableBlock& n = blocks[k_is_first ? 1 : 0];
  const TableBlock& k = blocks[k_is_first ? 0 : 1];
  if (blocks.size() > 2 || !has_name(k.heading, k_names) || has_name(n.heading, k_names)) {
    fail("{}:{}: a second table starts here; give one, or one headed n and one headed k", file, blocks[1].rows[0].line);
  }
  require_columns(n, 2, "a wavelength and n", file);
  require_columns(k, 2, "a wavelength and k", file);
  return {n_curve(n, 1), k_curve(k, 1)};
}

Curve parse_reflectance_table(std::string_view text, const std::string& file) {
  const std::vector<TableBlock> blocks =
      table_blocks(text, std::array<ColumnNames, 2>{wavelength_names, reflectance_names}, file);
  if (blocks.size() > 1) fail("{}:{}: a second table starts here; give one", file, blocks[1].rows[0].line);
  require_columns(blocks[0], 2, "a wavelength and a reflectance", file);
  require_quantity(blocks[0], reflectance_names, "absorbance transmittance transmission", "reflectance", file);
  const double whole = is_in_percent(blocks[0], file) ? 100 : 1;
  // Noise takes a measurement a little past either end.
  Curve curve = column_curve(blocks[0], 1, -0.05 * whole, 1.1 * whole, file);
  for (double& value : curve.values) value = std::clamp(value / whole, 0.0, 1.0);
  return curve;
}

}  // namespace patina
