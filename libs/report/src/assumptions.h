#pragma once

#include "design.h"
#include "survey_tables.h"

namespace patina {

/// The place, the model and the recipes, with a column for each design unless they all agree.
WordTable assumptions_table(std::span<const Design> designs, std::span<const std::string> names);

/// "copper for Roof, Gutter", a line for each recipe, or each base where the map doesn't name recipes.
std::vector<std::string> recipe_lines(const ThicknessHeader& header, const SurfaceHeader& surface);

/// What `auto` chose for which parts, and why.
struct ChoiceLines {
  std::vector<std::string> reasoned;
  std::vector<std::string> guessed;  ///< those that it was unsure of
};
ChoiceLines choice_lines(const ThicknessHeader& header);

}  // namespace patina
