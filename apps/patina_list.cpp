#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "patina/cli/help.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/growth/reference.h"
#include "patina/optics/material.h"
#include "patina/weather/climate.h"

namespace {

using namespace patina;

std::string parameter_rows(const std::vector<Parameter>& parameters) {
  std::string text;
  for (const Parameter& parameter : parameters) text += help_row("  " + usage_of(parameter), description_of(parameter));
  return text;
}

std::string recipe_rows(const std::vector<std::string>& names, bool details, Journal& journal) {
  std::string text;
  for (const std::string& name : names) {
    const RecipeReference recipe = recipe_reference(name, journal);
    text += help_row(name, recipe.description + (recipe.years ? fmt::format(" [{:g} years]", *recipe.years) : ""));
    if (!details) continue;
    for (const RecipeParameter& p : recipe.parameters)
      text += help_row(fmt::format("  --set {}={}", p.name, p.value), fmt::format("{} [{}]", p.help, p.kind_text()));
  }
  return text;
}

std::string recipes(bool details, Journal& journal) {
  return "Recipes, for --recipe and --part:\n" + recipe_rows(preset_names("recipe"), details, journal);
}

std::string processes(bool /*details*/, Journal& journal) {
  std::string text = "Processes, for a recipe's use steps:\n";
  for (const std::string& name : preset_names("process")) {
    const ProcessReference process = process_reference(name, journal);
    text += help_row(name, process.description);
    if (!process.law.empty()) text += help_row("  its law", process.law);
    if (!process.controls.empty()) text += help_row("  its controls", join(process.controls, ", "));
    for (const RecipeParameter& p : process.arguments)
      text += help_row("  " + p.name, fmt::format("{} [{}]", p.help, p.value));
  }
  return text;
}

std::string climates(bool details, Journal& journal) {
  std::string text = "Climates, for --climate:\n";
  for (const std::string& name : preset_names("climate")) {
    const Climate climate = load_climate(name, journal);
    const std::string figures = fmt::format(
        " [{:g} °C; {:g}% humidity; {:g} mm of rain; SO₂ {:g} and chloride {:g} mg/m² a day]", climate.temperature_c,
        climate.humidity_percent, climate.rainfall_mm, climate.so2, climate.chloride);
    text += help_row(name, climate.description + (details ? figures : ""));
  }
  return text + help_row("C1 to C5, CX", "a corrosivity category of ISO 9223");
}

std::string materials(bool /*details*/, Journal& journal) {
  std::string text = "Materials, for --base and --layer:\n";
  for (const std::string& name : preset_names("material"))
    text += help_row(name, load_material(name, journal).description);
  return text;
}

std::string operators(bool details, Journal& /*journal*/) {
  std::string text = "Operators, as steps of a recipe or of patina-grow:\n";
  for (const OperatorReference& step : operator_reference()) {
    text += help_row(step.name, step.help) + (details ? parameter_rows(step.parameters) : "");
  }
  return details ? text + help_row("any of them", "") + parameter_rows(step_parameters()) : text;
}

std::string expressions(bool /*details*/, Journal& /*journal*/) {
  std::string text = "Variables, for --where:\n";
  for (const BuiltinReference& word : expression_variables()) text += help_row(word.usage, word.help);
  text += "\nFunctions:\n";
  for (const BuiltinReference& word : expression_functions()) text += help_row(word.usage, word.help);
  return text;
}

enum class Topic { all, recipes, climates, materials, operators, expressions, processes };

nlohmann::json recipe_record(const std::string& name, Journal& journal) {
  const RecipeReference recipe = recipe_reference(name, journal);
  nlohmann::json record{{"name", name}, {"description", recipe.description}, {"parameters", nlohmann::json::array()}};
  if (recipe.years) record["years"] = *recipe.years;
  for (const RecipeParameter& p : recipe.parameters) {
    nlohmann::json& entry = record["parameters"].emplace_back();
    entry = {{"name", p.name},        {"value", p.value},
             {"help", p.help},        {"unit", p.unit},
             {"kind", p.kind_text()}, {"type", parameter_type_names()[static_cast<std::size_t>(p.type)]}};
    if (p.range) entry["range"] = *p.range;
  }
  return record;
}

std::string listed_json(Topic topic, const std::vector<std::string>& recipe_names, Journal& journal) {
  if (topic > Topic::materials) fail_usage("--json lists recipes, climates and materials");
  const auto wants = [&](Topic one) { return topic == one || topic == Topic::all; };
  nlohmann::json lists;
  if (wants(Topic::recipes)) {
    for (const std::string& name : recipe_names) lists["recipes"].push_back(recipe_record(name, journal));
  }
  if (wants(Topic::climates)) {
    for (const std::string& name : preset_names("climate"))
      lists["climates"].push_back({{"name", name}, {"description", load_climate(name, journal).description}});
  }
  if (wants(Topic::materials)) {
    for (const std::string& name : preset_names("material"))
      lists["materials"].push_back({{"name", name}, {"description", load_material(name, journal).description}});
  }
  return lists.dump(2, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

int main(int argc, char** argv) {
  Topic topic = Topic::all;
  std::optional<std::string> recipe;
  bool json = false;
  Program program{"patina-list", "Lists what a surface can be aged with. With a topic, it gives the details.",
                  "patina-list\n"
                  "patina-list operators\n"
                  "patina-list --recipe mine.toml --json"};
  program.parameters
      .add_choice("topic", topic, {"all", "recipes", "climates", "materials", "operators", "expressions", "processes"},
                  "what to list")
      .positional();
  program.parameters.add("recipe", recipe, "list only this recipe and its parameters: a preset or a file")
      .shown_as("RECIPE");
  program.parameters.add("json", json, "print recipes, climates and materials as JSON");

  return run_program(program, argc, argv, [&](Journal& journal) {
    if (recipe && topic > Topic::recipes) fail_usage("--recipe lists a recipe; leave out the topic");
    if (json) {
      fmt::print("{}\n", recipe ? listed_json(Topic::recipes, {*recipe}, journal)
                                : listed_json(topic, preset_names("recipe"), journal));
    } else if (recipe) {
      fmt::print("{}", recipe_rows({*recipe}, true, journal));
    } else if (topic == Topic::all) {
      for (const auto list : {recipes, climates, materials, operators}) fmt::print("{}\n", list(false, journal));
      fmt::print("For details: patina list recipes|processes|climates|operators|expressions\n");
    } else {
      const std::array lists{recipes, climates, materials, operators, expressions, processes};
      fmt::print("{}", lists.at(static_cast<std::size_t>(topic) - 1)(true, journal));
    }
  });
}
