// A map's header holds all that decided it, so the map can be grown again to the ages that no one saved.
#include "design.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/pipeline/grow.h"
#include "setting_keys.h"

namespace patina {
namespace {

std::string recipe_in(const std::filesystem::path& folder, const std::string& joined) {
  std::vector<std::string> names = split(joined, "+");
  for (std::string& name : names)
    name = is_path(name) ? (folder / std::filesystem::path(name).filename()).string() : name;
  return join(names, "+");
}

/// Growing adds some notes to the parameters that were planned.
bool describes(const ThicknessHeader& planned, const ThicknessHeader& grown) {
  return std::ranges::includes(grown.parameters, planned.parameters) &&
         std::tie(planned.history, planned.stacks, planned.materials, planned.marks, planned.inputs) ==
             std::tie(grown.history, grown.stacks, grown.materials, grown.marks, grown.inputs);
}

/// Completes the options, which have the recipes, so that they give the header.
std::optional<GrowthOptions> completed(GrowthOptions options, const ThicknessHeader& header,
                                       const SurfaceHeader& surface) {
  options.seed = header.seed;
  Journal unheard;
  const auto header_of = [&] { return Growth(options, surface, nullptr, unheard).header_at(header.years); };
  try {
    if (const auto size = header.parameters.find("pattern-size"); size != header.parameters.end())
      options.pattern_size = parse<Length>(size->second);
    Settings usual = header_of().parameters;
    for (const auto& [key, value] : header.parameters) {
      const std::size_t start = setting_start(key);
      if (start != std::string::npos && usual[key] != value)
        options.settings.push_back(key.substr(start + 4) + "=" + value);
    }
    for (const Look look : {Look::automatic, Look::replace, Look::keep}) {
      options.look = look;
      if (describes(header_of(), header)) return options;
    }
  } catch (const Error&) {
    // It needs a file that is not at hand.
  }
  return std::nullopt;
}

}  // namespace

std::optional<GrowthOptions> regrowth_of(const ThicknessHeader& header, const SurfaceHeader& surface,
                                         const std::filesystem::path& folder) {
  Settings stored = header.parameters;
  if (stored.contains(fitted_key)) return std::nullopt;
  GrowthOptions options;
  for (const std::string& rule : split(stored["part"], ";")) {
    const std::size_t sign = rule.rfind('=') + 1;
    options.parts.push_back(rule.substr(0, sign) + recipe_in(folder, rule.substr(sign)));
  }
  // The recipe for the parts that no rule names is one of the parts' own, or chose theirs, or is none.
  std::set<std::string> recipes{"", "auto"};
  for (const Stack& stack : header.stacks) recipes.insert(stack.recipe);
  for (const std::string& recipe : recipes) {
    if (recipe == "auto" && stored["chosen"].empty()) continue;
    if (!recipe.empty()) options.recipe = recipe_in(folder, recipe);
    if (std::optional<GrowthOptions> found = completed(options, header, surface)) return found;
  }
  return std::nullopt;
}

Settings with_metal_records(const ThicknessHeader& header, const SurfaceHeader& surface) {
  Settings parameters = header.parameters;
  std::set<std::string> bases;
  for (const Stack& stack : header.stacks) bases.insert(stack.base.substr(0, stack.base.find('#')));
  for (const std::string& base : preset_names("reaction")) {
    if (!bases.contains(base) || parameters.contains(fmt::format("metal.{}.panel-loss", base))) continue;
    GrowthOptions corroding;
    corroding.base = base;
    corroding.steps = {{"corrode", {{"dampness", "1"}, {"washing", "1"}}}};
    Journal unheard;
    try {
      parameters.merge(Growth(corroding, surface, nullptr, unheard).header_at(header.years).parameters);
    } catch (const Error&) {
      // The metal has no law for this climate, and so no figures.
    }
  }
  return parameters;
}

}  // namespace patina
