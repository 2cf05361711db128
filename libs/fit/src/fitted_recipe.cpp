#include "fitted_recipe.h"

#include "patina/core/files.h"
#include "patina/core/presets.h"
#include "patina/core/text.h"
#include "patina/core/toml.h"
#include "unknowns.h"

namespace patina {
namespace {

/// Without a colour or a layer that follows a file's name.
std::string name_in(const std::string& value) {
  return value.substr(0, std::min(value.find_first_of(":#", value.rfind('.')), value.size()));
}

/// A value as the written recipe needs it: a file's name goes from that recipe's folder.
std::string value_from(const std::filesystem::path& recipe_file, const std::string& text) {
  const std::string name = name_in(text);
  return names_file(text) ? path_from(recipe_file, name).generic_string() + text.substr(name.size()) : text;
}

/// A preset's name if that says it all, and otherwise a table of its figures, which needs no other file.
std::string climate_text(const Settings& grown) {
  const Settings figures = resolved_settings(stored_climate(grown).value_or(Climate{}));
  const std::string& name = grown.at("climate");
  Journal unheard;
  if (std::ranges::count(preset_names("climate"), name) > 0 &&
      resolved_settings(load_climate(name, unheard)) == figures)
    return fmt::format("climate = {}\n", toml_string(name));
  std::string text = "\n[climate]\n";
  for (const auto& [key, value] : figures) text += fmt::format("{} = {}\n", key, toml_string(value));
  return text;
}

}  // namespace

bool names_file(const std::string& value) {
  std::error_code unreadable;
  return is_path(name_in(value)) && std::filesystem::is_regular_file(name_in(value), unreadable);
}

std::string fitted_recipe(const FitJob& job, const Fitted& fitted, const Settings& grown) {
  const std::string recipe = job.growth.recipe.value_or("");
  std::vector<std::string> includes;
  std::error_code unreadable;
  for (const std::string& name :
       std::filesystem::is_regular_file(recipe, unreadable) ? std::vector{recipe} : split(recipe, "+"))
    includes.push_back(toml_string(value_from(job.output, name)));

  const std::string description =
      fmt::format("Fitted to {}{}: {}", job.photograph.value_or(job.input).filename().string(),
                  job.growth.seed ? fmt::format(" with seed {}", *job.growth.seed) : "", fitted.after.text());
  std::string text = fmt::format("description = {}\ninclude = [{}]\nyears = {}\n", toml_string(description),
                                 join(includes, ", "), format_value(fitted.years));
  text += climate_text(grown);

  Settings values = fitted.parameters;
  for (const auto& [name, value] : held_parameters(job)) values[name] = value_from(job.output, value);
  if (!values.empty()) text += "\n[parameters]\n";
  for (const auto& [name, value] : values) {
    const bool is_bare = name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string::npos;
    const bool is_number = fitted.parameters.contains(name) && value.find_first_of("#m") == std::string::npos;
    text += fmt::format("{} = {}\n", is_bare ? name : toml_string(name), is_number ? value : toml_string(value));
  }
  return text;
}

}  // namespace patina
