#pragma once

#include "patina/growth/growth.h"
#include "patina/recipe/recipe.h"

namespace patina {

/// A rule for a painted place, which lies over the rules for whole parts.
struct RegionRule {
  SourceText place;
  std::size_t recipe = 0;
};

/// Which recipe each part gets.
struct Assignment {
  /// The first is that of the parts that no rule names, and may be empty. The user's --base and --set are applied.
  std::vector<Recipe> recipes;
  std::vector<std::string> labels;        ///< for each recipe, the glob that chose it, or empty
  std::vector<std::string> names;         ///< for each recipe, without folders; empty for none
  std::vector<std::string> rules;         ///< "GLOB=RECIPE" in order, without folders
  std::vector<std::size_t> part_recipes;  ///< into `recipes`
  /// By part, the recipe for the metal in its texture, if that has one of its own.
  std::vector<std::optional<std::size_t>> metal_recipes = decltype(metal_recipes)(part_recipes.size());
  std::vector<bool> was_chosen = std::vector<bool>(part_recipes.size());  ///< by a table, and not by the user
  std::vector<std::string> verdicts{};                                    ///< what the tables chose, and why
  std::vector<RegionRule> regions{};
};

/// A new surface with nothing asked of it, but that some parts be spared, gets the copper recipe. `start` is
/// the header of a map that is grown further, or null. Its parts keep the recipes that its rules gave them.
Assignment assign_recipes(const GrowthOptions& options, const std::vector<PartInfo>& parts,
                          const ThicknessHeader* start, Inputs& inputs);

}  // namespace patina
