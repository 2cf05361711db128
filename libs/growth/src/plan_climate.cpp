#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "plan.h"

namespace patina {
namespace {

/// The wind and the sun are in the bake's maps, so growth can't move the object.
void warn_of_other_place(const Climate& climate, const std::optional<Climate>& baked, Journal& journal) {
  const std::optional<std::string> baked_place = baked ? baked->place : std::nullopt;
  if (climate.place == baked_place) return;
  journal.warn(fmt::format(
      "the surface map has the wind and sun of {}, but it grows in {}; give the same --climate to patina-preprocess",
      baked_place.value_or("no place in particular"), climate.place.value_or("another climate")));
}

}  // namespace

/// The user's, else that of the map that is grown further, else the bake's, else a recipe's.
void Growth::Plan::choose_climate(const ClimateChoice& choice) {
  const std::optional<Climate> baked = stored_climate(surface.parameters);
  if (start && !choice.name) {
    climate = stored_climate(header.parameters).value_or(climate);
  } else if (baked && !choice.name) {
    climate = *baked;
    header.parameters["climate"] = surface.parameters.at("climate");
  } else {
    const auto recipe = std::find_if(assignment.recipes.begin(), assignment.recipes.end(),
                                     [](const Recipe& candidate) { return candidate.climate.has_value(); });
    Reference chosen{{choice.name.value_or("urban"), "--climate", true}};
    const bool is_recipes = !choice.name && recipe != assignment.recipes.end();
    if (is_recipes) chosen = recipe->climate.value_or(chosen);
    const std::string& name = chosen.name.text;
    if (const std::optional<TomlNode> figures = is_recipes ? recipe->climate_figures : std::nullopt) {
      climate = read_climate(*figures, inputs.journal());
    } else {
      climate = is_path(name) ? load_climate(chosen.folder / name, inputs.journal())
                              : chosen.name.blame([&] { return load_climate(name, inputs.journal()); });
    }
    header.parameters["climate"] = lower_case(std::filesystem::path(name).stem().string());
  }
  climate = resolve_climate(choice, climate, inputs.journal());
  store_climate(climate, header.parameters);
  // A mesh that is only being checked has no parameters, and is not baked yet.
  if (!surface.parameters.empty()) warn_of_other_place(climate, baked, inputs.journal());
}

}  // namespace patina
