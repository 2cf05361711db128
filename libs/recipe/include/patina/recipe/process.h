#pragma once

#include "patina/recipe/recipe.h"

// A process is one thing that happens to surfaces, such as soiling, written once for all the recipes that use it.
namespace patina {

/// A place in which a process's material should not be used.
struct Unfitness {
  SourceText when;  ///< an expression of the climate
  std::string says;
};

struct Process {
  /// Its parameters, its definitions and its steps. Their names are its own, but for the controls.
  Recipe body;
  /// The parameters that belong to whichever recipe uses it, and so can be set by the user.
  std::set<std::string> controls;
  std::string law;  ///< "BASIS: what its clock follows, and the source"; empty if it has no clock of its own
  std::vector<Unfitness> unfit;
};

/// An operator's step, out of a recipe or out of a process that it uses.
struct ExpandedStep {
  StepText text;  ///< within a process, its name starts with that of the use: "paint.chips"
  std::shared_ptr<const NamedTexts> parameters;  ///< for `$name`
  std::vector<SourceText> masks{};               ///< the `where` of each use that it is within
};

/// A recipe with its processes written out. Each use is a scope, whose names are spelled "use.name" from outside.
struct ExpandedRecipe {
  std::vector<ExpandedStep> steps;
  NamedTexts definitions;  ///< all that the processes' expressions can name, with their scopes
  Settings laws;           ///< by the name of the use
  std::vector<Unfitness> unfit;
};

/// Call it once the recipe's parameters have their last values.
ExpandedRecipe expand_processes(const Recipe& recipe);

}  // namespace patina
