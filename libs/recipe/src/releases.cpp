#include "patina/recipe/releases.h"

#include <algorithm>

#include "patina/core/presets.h"

namespace patina {

std::filesystem::path Release::recipe_for(const std::filesystem::path& preset) const {
  const bool is_shipped = preset.parent_path().parent_path() == folder.parent_path().parent_path();
  return is_shipped && exists(folder / preset.filename()) ? folder / preset.filename() : preset;
}

std::vector<Release> earlier_releases() {
  std::vector<Release> releases;
  for (std::string name : preset_names("release")) {
    const std::filesystem::path folder = find_preset("release", name).replace_extension();
    std::ranges::replace(name, '-', '.');
    releases.insert(releases.begin(), {name, folder});
  }
  return releases;
}

Settings renamed_parameters(Journal& journal) {
  Settings names;
  for (const std::string& release : preset_names("release")) {
    const TomlNode document = read_toml(find_preset("release", release), journal);
    const TomlNode* renamed = document.find("renamed");
    if (renamed == nullptr) continue;
    for (const TomlNode& entry : renamed->items) names[expression_name(entry.key)] = expression_name(entry.text);
  }
  return names;
}

std::optional<std::string> find_parameter(const Recipe& recipe, std::string_view typed, Journal& journal) {
  const std::string name = expression_name(typed);
  if (recipe.parameters.contains(name)) return name;
  const Settings renamed = renamed_parameters(journal);
  const std::string today = renamed.contains(name) ? renamed.at(name) : name;
  if (recipe.parameters.contains(today)) {
    journal.notice(fmt::format("the parameter '{}' is now called '{}'", typed, today));
    return today;
  }
  for (const auto& [earlier, later] : renamed) {
    if (later == today && recipe.parameters.contains(earlier)) return earlier;
  }
  return std::nullopt;
}

}  // namespace patina
