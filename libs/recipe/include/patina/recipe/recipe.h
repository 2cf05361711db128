#pragma once

#include <set>

#include "patina/recipe/choice.h"
#include "patina/recipe/declaration.h"
#include "patina/recipe/limits.h"
#include "patina/recipe/step_text.h"

namespace patina {

/// A name of a preset, or a path from `folder`.
struct Reference {
  SourceText name;
  std::filesystem::path folder{};
};

struct PartRule {
  SourceText glob;
  Reference recipe;
  NamedTexts settings{};  ///< the [parameters] that stood beside it
};

/// A recipe with all that it includes.
struct Recipe {
  std::string description;
  std::optional<Reference> base;
  std::optional<Reference> climate;
  std::optional<TomlNode> climate_figures;  ///< where `climate` was a table, and not a name
  std::optional<double> years;
  NamedTexts parameters;
  std::map<std::string, Declaration> declarations;  ///< one for each parameter
  NamedTexts definitions;
  std::vector<PartRule> parts;
  std::vector<Choice> choices;  ///< if it has any, its steps follow those of the recipe that they choose
  std::vector<StepText> steps;
  /// Where the steps start of the first recipe that was joined to it and has no base, as moss has none.
  std::optional<std::size_t> first_overlay;

  /// Gives a value to a parameter that it has. Throws if the parameter can't take it.
  void set(const std::string& name, const SourceText& value);
};

/// Puts `more` after a recipe. The first to state a base, a climate or an age decides it.
void append_recipe(Recipe& recipe, const Recipe& more);

/// One recipe, or several joined by `+`, such as "copper+dust"; or the lines of a recipe's own TOML. `earlier_inputs`
/// are those of a map that is grown further: a preset that made it is taken as it was then.
Recipe load_recipe(const Reference& reference, Inputs& inputs, const Settings& earlier_inputs = {});

}  // namespace patina
