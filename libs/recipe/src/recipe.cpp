#include "patina/recipe/recipe.h"

#include <fmt/format.h>

#include "patina/core/text.h"

namespace patina {
namespace {

[[noreturn]] void reject_second_meaning(const std::string& name, const SourceText& kept, const SourceText& value) {
  value.reject(fmt::format("'{}' is also named at {}; rename one", name, kept.origin));
}

/// Parameters of one name and one stated type are one control, which has the first's value.
void merge_parameters(Recipe& recipe, const Recipe& more) {
  for (const auto& [name, value] : more.parameters) {
    const SourceText& kept = recipe.parameters.try_emplace(name, value).first->second;
    const Declaration& added = more.declarations.at(name);
    const Declaration& declaration = recipe.declarations.try_emplace(name, added).first->second;
    if (kept.text == value.text) continue;
    if (!added.type || added.type != declaration.type || (added.was_set && declaration.was_set))
      reject_second_meaning(name, kept, value);
    if (added.was_set) recipe.set(name, value);
  }
}

void append_step(std::vector<StepText>& steps, StepText step) {
  const std::string name = step.name();
  const bool is_optional = step.process && step.values.contains("optional") &&
                           step.place_of("optional").blame([&] { return parse<bool>(step.place_of("optional").text); });
  for (int number = 2; !name.empty(); ++number) {
    const auto same = std::ranges::find(steps, step.name(), &StepText::name);
    if (same == steps.end()) break;
    if (same->op.origin == step.op.origin || is_optional) return;
    if (!step.process) {
      if (!same->process) reject_second_meaning(name, same->op, step.op);
      break;
    }
    step.values.at("name").text = fmt::format("{}-{}", name, number);
  }
  steps.push_back(std::move(step));
}

}  // namespace

void Recipe::set(const std::string& name, const SourceText& value) {
  Declaration& declaration = declarations.at(name);
  parameters.at(name) = declaration.accept(value, parameters.at(name));
  declaration.was_set = true;
}

void append_recipe(Recipe& recipe, const Recipe& more) {
  if (recipe.description.empty()) recipe.description = more.description;
  if (const auto overlay = recipe.base && !more.base ? 0 : more.first_overlay; overlay && !recipe.first_overlay)
    recipe.first_overlay = recipe.steps.size() + *overlay;
  if (!recipe.base) recipe.base = more.base;
  if (!recipe.climate) std::tie(recipe.climate, recipe.climate_figures) = std::tie(more.climate, more.climate_figures);
  if (!recipe.years) recipe.years = more.years;
  merge_parameters(recipe, more);
  // Two recipes side by side must not give one name two meanings, or each would change the other.
  for (const auto& [name, value] : more.definitions) {
    const SourceText& kept = recipe.definitions.try_emplace(name, value).first->second;
    if (kept.text != value.text) reject_second_meaning(name, kept, value);
  }
  recipe.parts.insert(recipe.parts.end(), more.parts.begin(), more.parts.end());
  recipe.choices.insert(recipe.choices.end(), more.choices.begin(), more.choices.end());
  for (const StepText& step : more.steps) append_step(recipe.steps, step);
}

}  // namespace patina
