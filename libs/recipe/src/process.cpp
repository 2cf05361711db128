#include "patina/recipe/process.h"

#include <fmt/format.h>

#include "patina/core/text.h"

namespace patina {
namespace {

/// Where a step stands: in the recipe itself, or in a use of a process.
struct UseScope {
  std::string name;  ///< "paint.", or empty in the recipe
  std::shared_ptr<const NamedTexts> parameters;
  std::vector<SourceText> masks;

  SourceText owning(SourceText text) const {
    text.scope = expression_name(name);
    return text;
  }
};

bool is_one_parameter(std::string_view text) {
  return text.starts_with('$') && text.find_first_of(":,/ *+()") == std::string_view::npos;
}

class Expander {
 public:
  explicit Expander(const Recipe& recipe) : recipe_(recipe) {}

  ExpandedRecipe expand() {
    add_steps(recipe_.steps, {"", std::make_shared<NamedTexts>(recipe_.parameters), {}});
    return std::move(expanded_);
  }

 private:
  void add_steps(const std::vector<StepText>& steps, const UseScope& scope) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      StepText step = steps[i];
      if (++step_count_ > 2 * max_steps || expanded_.steps.size() == max_steps)
        step.op.reject(fmt::format("the limit is {} steps, with those of the processes", max_steps));
      step.op = scope.owning(step.op);
      for (auto& [key, value] : step.values) value = scope.owning(value);
      if (!scope.name.empty()) {
        const std::string own = step.name().empty() ? std::to_string(i + 1) : step.name();
        step.values.try_emplace("name", step.op).first->second.text = scope.name + own;
      }
      if (step.process) {
        add_use(step, scope);
      } else {
        expanded_.steps.push_back({std::move(step), scope.parameters, scope.masks});
      }
    }
  }

  void add_use(const StepText& use, const UseScope& outer) {
    const Process& process = *use.process;
    const auto values = std::make_shared<NamedTexts>();
    UseScope scope{use.name() + ".", values, outer.masks};
    if (use.values.contains("where")) scope.masks.push_back(use.values.at("where"));

    const NamedTexts arguments = arguments_of(use);
    for (const auto& [name, usual] : process.body.parameters) {
      const Declaration& declaration = process.body.declarations.at(name);
      SourceText value = scope.owning(usual);
      SourceText expression = value;
      if (process.controls.contains(name)) {
        value = recipe_.parameters.at(name);
        expression = {name, value.origin};
      } else if (arguments.contains(name)) {
        value = expression = arguments.at(name);
        const bool is_expression = declaration.type == ParameterType::number || declaration.type == ParameterType::mask;
        if (is_one_parameter(value.text)) expression.text = expression_name(value.text.substr(1));
        if (is_one_parameter(value.text) || !is_expression) value = substitute(value, *outer.parameters);
        value = declaration.accept(value, usual);
      }
      (*values)[name] = value;
      if (declaration.is_variable()) define(scope, name, expression);
    }
    for (const auto& [name, expression] : process.body.definitions) define(scope, name, scope.owning(expression));
    if (!process.law.empty()) expanded_.laws[use.name()] = process.law;
    for (const Unfitness& unfit : process.unfit) expanded_.unfit.push_back({scope.owning(unfit.when), unfit.says});
    add_steps(process.body.steps, scope);
  }

  static NamedTexts arguments_of(const StepText& use) {
    NamedTexts taken = use.process->body.parameters;
    std::erase_if(taken, [&](const auto& entry) { return use.process->controls.contains(entry.first); });
    NamedTexts arguments;
    for (const auto& [key, value] : use.values) {
      const std::string name = expression_name(key);
      if (name == "name" || name == "where" || name == "optional") continue;
      if (use.process->controls.contains(name))
        value.reject(fmt::format("'{}' is a control of the whole recipe; set it under [parameters]", key));
      if (!taken.contains(name))
        value.reject(unknown_name(fmt::format("parameter of {}", use.op.text), name, names_of(taken)));
      arguments[name] = value;
    }
    return arguments;
  }

  void define(const UseScope& scope, const std::string& name, const SourceText& expression) {
    if (!expanded_.definitions.try_emplace(expression_name(scope.name) + name, expression).second)
      expression.reject(fmt::format("'{}' is already the name of a parameter; choose another", name));
  }

  const Recipe& recipe_;
  ExpandedRecipe expanded_;
  std::size_t step_count_ = 0;
};

}  // namespace

ExpandedRecipe expand_processes(const Recipe& recipe) {
  return Expander(recipe).expand();
}

}  // namespace patina
