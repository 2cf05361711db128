#include "assumptions.h"

#include "html.h"
#include "patina/core/text.h"
#include "patina/pipeline/grow.h"
#include "setting_keys.h"
#include "without_folders.h"

namespace patina {
namespace {

using Facts = std::vector<std::pair<std::string, std::string>>;

struct ClimateFact {
  const char* key;
  const char* name;
  const char* unit;
};

constexpr ClimateFact climate_facts[] = {{"temperature", "Mean temperature", " °C"},
                                         {"humidity", "Mean humidity", "%"},
                                         {"rainfall", "Rain", " mm a year"},
                                         {"rain-ph", "The rain's pH", ""},
                                         {"so2", "Sulphur dioxide deposited", " mg/m² a day"},
                                         {"chloride", "Chloride deposited", " mg/m² a day"},
                                         {"built", "Built in", ""}};

Facts place_facts(Settings grown, const SurfaceHeader& surface) {
  const bool has_category = !grown["climate.category"].empty() && grown["climate.category"] != "none";
  const bool is_real = !grown["climate.place"].empty();
  Facts facts{{"Place", is_real        ? grown["climate.place"]
                        : has_category ? "one of ISO 9223's category " + grown["climate"]
                                       : fmt::format("a typical {} climate", grown["climate"])}};
  const std::vector<std::string> assumed = split(grown["climate.assumed"], ",");
  for (const auto& [key, name, unit] : climate_facts) {
    const std::string& value = grown[fmt::format("climate.{}", key)];
    const bool is_assumed = has_category || std::ranges::count(assumed, key) > 0;
    if (!value.empty()) facts.emplace_back(name, fmt::format("{}{}{}", value, unit, is_assumed ? " (assumed)" : ""));
  }
  Settings baked = surface.parameters;
  std::vector<std::string> wind;
  for (const char* key : {"wind-speed", "wind-from", "wind-spread", "latitude"}) {
    if (!baked[key].empty()) wind.push_back(fmt::format("{} {}", key, baked[key]));
  }
  facts.emplace_back("Wind and sun", !baked["wind-rose"].empty() ? "as the place's weather file or wind rose has them"
                                     : wind.empty()              ? "of no place in particular (assumed)"
                                                    : "of no place in particular; assumed: " + join(wind, ", "));
  facts.emplace_back("North", fmt::format("{:g}° clockwise from the model's -Z", surface.north_degrees));
  return facts;
}

Facts facts_of(const Design& design) {
  const ThicknessHeader& header = design.header;
  const SurfaceHeader& surface = design.surface.map.header;
  Facts facts = place_facts(header.parameters, surface);
  const V3d size = surface.bounds_max - surface.bounds_min;
  facts.emplace_back("Size", fmt::format("{:.3g} m high, on {:.3g} by {:.3g} m", size.y, size.x, size.z));
  facts.emplace_back("Age", fmt::format("{:.4g} years", header.years));
  const auto scan = header.parameters.find(fitted_key);
  facts.emplace_back("Starts from", scan == header.parameters.end() ? "new" : "the colours of " + scan->second);
  facts.emplace_back("Materials", join(recipe_lines(header, surface), "; "));
  std::map<std::string, std::vector<std::string>> settings;
  for (const auto& [key, value] : header.parameters) {
    const std::size_t start = setting_start(key);
    if (start == std::string::npos) continue;
    std::string name = key.substr(start + 4);
    std::ranges::replace(name, '_', '-');
    settings[start < 2 ? "Settings" : "Settings for " + key.substr(0, start - 2)].push_back(name + " " +
                                                                                            without_folders(value));
  }
  for (const auto& [name, values] : settings) facts.emplace_back(name, join(values, ", "));
  return facts;
}

}  // namespace

WordTable assumptions_table(std::span<const Design> designs, std::span<const std::string> names) {
  WordTable table{"The place, and what was assumed", designs.size() + 1, {{""}}, {}};
  table.rows[0].insert(table.rows[0].end(), names.begin(), names.end());
  for (std::size_t design = 0; design < designs.size(); ++design) {
    for (const auto& fact : facts_of(designs[design])) {
      auto row = std::ranges::find(table.rows, fact.first, [](const auto& cells) { return cells[0]; });
      if (row == table.rows.end()) row = table.rows.emplace(row, designs.size() + 1);
      row->front() = fact.first;
      (*row)[design + 1] = fact.second;
    }
  }
  const auto agrees = [](const std::vector<std::string>& row) {
    return std::equal(row.begin() + 2, row.end(), row.begin() + 1);
  };
  if (designs.size() > 1 && std::all_of(table.rows.begin() + 1, table.rows.end(), agrees)) {
    for (std::vector<std::string>& row : table.rows) row.resize(2);
    table.rows[0][1] = "In both designs";
  }
  return table;
}

std::vector<std::string> recipe_lines(const ThicknessHeader& header, const SurfaceHeader& surface) {
  std::map<std::string, std::set<std::string>> parts;
  for (std::size_t part = 0; part < std::min(header.stacks.size(), surface.parts.size()); ++part) {
    const Stack& stack = header.stacks[part];
    const std::string& name = stack.recipe.empty() ? stack.base : stack.recipe;
    if (!name.empty()) parts[name].insert(surface.parts[part].object);
  }
  std::vector<std::string> lines;
  lines.reserve(parts.size());
  for (const auto& [recipe, objects] : parts)
    lines.push_back(fmt::format("{} for {}", recipe, first_few({objects.begin(), objects.end()}, 8)));
  return lines;
}

ChoiceLines choice_lines(const ThicknessHeader& header) {
  const auto chosen = header.parameters.find("chosen");
  ChoiceLines lines;
  if (chosen == header.parameters.end()) return lines;
  std::vector<std::string> verdicts;
  for (const std::string& piece : split(chosen->second, ";")) {
    // A part's name may have a semicolon before the verdict's reason, and a reason has one before a rival recipe.
    if (!verdicts.empty() && (verdicts.back().find(": ") == std::string::npos || piece.starts_with("or else "))) {
      verdicts.back() += "; " + piece;
    } else {
      verdicts.push_back(piece);
    }
  }
  for (const std::string& verdict : verdicts) {
    if (verdict.find("(unsure") != std::string::npos) {
      lines.guessed.push_back("A guess: " + verdict);
    } else {
      lines.reasoned.push_back(verdict);
    }
  }
  return lines;
}

}  // namespace patina
