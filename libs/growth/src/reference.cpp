#include "patina/growth/reference.h"

#include "expression/builtins.h"
#include "patina/recipe/process.h"
#include "step.h"

namespace patina {
namespace {

/// The declarations alone, cut off from the values that they were bound to.
template <class Declarer>
std::vector<Parameter> declarations_of(Declarer& declarer) {
  Parameters parameters;
  declarer.declare(parameters);
  std::vector<Parameter> list(parameters.list().begin(), parameters.list().end());
  for (Parameter& parameter : list) {
    parameter.assign = nullptr;
    parameter.texts = nullptr;
  }
  return list;
}

std::vector<BuiltinReference> word_references(bool functions) {
  std::vector<BuiltinReference> builtins;
  for (const Builtin& builtin : all_builtins()) {
    if (builtin.arguments.empty() == functions) continue;
    builtins.push_back(
        {functions ? fmt::format("{}({})", builtin.name, builtin.arguments) : builtin.name, builtin.help});
  }
  return builtins;
}

}  // namespace

std::vector<OperatorReference> operator_reference() {
  std::vector<OperatorReference> operators;
  for (const OperatorKind& kind : operator_kinds())
    operators.push_back({kind.name, kind.help, declarations_of(*kind.make())});
  return operators;
}

std::vector<Parameter> step_parameters() {
  StepOptions options;
  return declarations_of(options);
}

std::vector<BuiltinReference> expression_variables() {
  return word_references(false);
}

std::vector<BuiltinReference> expression_functions() {
  return word_references(true);
}

RecipeReference recipe_reference(const std::string& recipe, Journal& journal) {
  Inputs inputs(journal);
  Recipe loaded = load_recipe({{recipe, "recipe", true}}, inputs);
  RecipeReference reference{loaded.description, loaded.years, {}};
  for (const auto& [name, value] : loaded.parameters) {
    reference.parameters.push_back(loaded.declarations[name].describe(name, value, journal));
  }
  return reference;
}

ProcessReference process_reference(const std::string& process, Journal& journal) {
  Inputs inputs(journal);
  const Recipe user = load_recipe({{"[[step]]\nuse = " + toml_string(process), "process", true}}, inputs);
  const Process& used = *user.steps.at(0).process;
  ProcessReference reference{used.body.description, used.law, {}, {}};
  for (const auto& [name, value] : used.body.parameters) {
    const RecipeParameter parameter = used.body.declarations.at(name).describe(name, value, journal);
    used.controls.contains(name) ? reference.controls.push_back(parameter.name)
                                 : reference.arguments.push_back(parameter);
  }
  return reference;
}

}  // namespace patina
