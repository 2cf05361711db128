#include "variations.h"

#include "patina/core/text.h"
#include "patina/growth/timeline.h"

namespace patina {
namespace {

struct WedgeAxis {
  std::string name;
  std::vector<std::string> values;
};

/// At the commas that no bracket holds, so that a value may be an expression.
std::vector<std::string> split_values(std::string_view text) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char letter : text) {
    depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
    if (letter == ',' && depth == 0) {
      values.emplace_back();
    } else {
      values.back() += letter;
    }
  }
  for (std::string& value : values) value = std::string(trim(value));
  return values;
}

/// "0:2:5" is five even steps from 0 to 2. Any other text stands for itself.
std::vector<std::string> stepped_values(const std::string& text) {
  const std::vector<std::string> pieces = split(text, ":");
  if (pieces.size() < 2 || text.find_first_not_of("0123456789.-: ") != std::string::npos) return {text};
  if (pieces.size() != 3) fail("'{}' needs a count, as in 0:40:5", text);
  const int count = parse<int>(pieces[2]);
  if (count < 2 || count > static_cast<int>(max_variations))
    fail("the count in '{}' must be from 2 to {}", text, max_variations);
  std::vector<std::string> values(count);
  for (int i = 0; i < count; ++i) {
    values[i] = fmt::format("{:g}", std::lerp(parse<double>(pieces[0]), parse<double>(pieces[1]), i / (count - 1.0)));
  }
  return values;
}

WedgeAxis typed_axis(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == 0 || sign == std::string::npos) fail("write a name and its values, as in years=10,40,100");
  WedgeAxis axis{lower_case(trim(text.substr(0, sign))), {}};
  for (const std::string& piece : split_values(text.substr(sign + 1))) {
    if (piece.empty()) fail("a value is missing");
    for (std::string& value : stepped_values(piece)) axis.values.push_back(std::move(value));
  }
  return axis;
}

/// A name is that of a flag of growth, or else of one of the recipe's parameters.
Variation varied(Variation cell, const std::string& name, const std::string& value) {
  Parameters flags;
  cell.growth.declare(flags);
  flags.add("years", cell.years, "").range(0, max_years);
  if (name == "recipe") cell.growth.recipe.reset();
  if (Parameter* flag = flags.find(name)) {
    flag->set(value);
  } else {
    cell.growth.settings.push_back(name + "=" + value);
  }
  cell.caption.push_back(name + " " + value);
  if (name != "years") cell.history += cell.caption.back() + "\n";
  return cell;
}

}  // namespace

VariationGrid variations_of(const WedgeJob& job) {
  VariationGrid grid{{{job.growth, job.years, {}, ""}}};
  std::set<std::string> names;
  for (const std::string& text : job.axes) {
    try {
      const WedgeAxis axis = typed_axis(text);
      const bool adds = axis.name == "set" || axis.name == "mask" || axis.name == "part";
      if (!names.insert(axis.name).second && !adds) fail("{} is varied twice; list its values together", axis.name);
      if (grid.cells.size() * axis.values.size() > max_variations)
        fail("the limit is {} pictures on a sheet", max_variations);
      if (grid.columns == 1) grid.columns = static_cast<int>(axis.values.size());
      std::vector<Variation> cells;
      for (const std::string& value : axis.values) {
        for (const Variation& cell : grid.cells) cells.push_back(varied(cell, axis.name, value));
      }
      grid.cells = std::move(cells);
    } catch (const Error& error) {
      fail_usage("--vary {}: {}", text, error.what());
    }
  }
  constexpr int longest_row = 6;
  const auto count = static_cast<int>(grid.cells.size());
  if (count == grid.columns && count > longest_row) grid.columns = static_cast<int>(std::ceil(std::sqrt(count * 1.3)));
  grid.columns = std::min(job.columns.value_or(grid.columns), count);
  return grid;
}

}  // namespace patina
