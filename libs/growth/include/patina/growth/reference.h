#pragma once

#include "patina/core/parameters.h"
#include "patina/recipe/recipe_parameter.h"

// What recipes can say, for help, lists and the reference page. The parameters are bound to nothing that may be set.
namespace patina {

struct OperatorReference {
  std::string name;
  std::string help;
  std::vector<Parameter> parameters;  ///< its own; it takes the `step_parameters` too
};

std::vector<OperatorReference> operator_reference();

/// What every step takes: where, during, granularity...
std::vector<Parameter> step_parameters();

/// A word of the expression language.
struct BuiltinReference {
  std::string usage;  ///< "exposure", or "noise(size, [stretch])"
  std::string help;
};

std::vector<BuiltinReference> expression_variables();
std::vector<BuiltinReference> expression_functions();

struct RecipeReference {
  std::string description;
  std::optional<double> years;
  std::vector<RecipeParameter> parameters;
};

class Journal;

/// Of a preset's name or a path.
RecipeReference recipe_reference(const std::string& recipe, Journal& journal);

struct ProcessReference {
  std::string description;
  std::string law;
  std::vector<RecipeParameter> arguments;
  std::vector<std::string> controls;
};

ProcessReference process_reference(const std::string& process, Journal& journal);

}  // namespace patina
