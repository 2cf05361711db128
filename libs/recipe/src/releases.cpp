#include "patina/recipe/releases.h"

#include <algorithm>

#include "patina/core/presets.h"

namespace patina {

std::filesystem::path Release::recipe_for(const std::filesystem::path& preset) const {
  const bool is_shipped = preset.parent_path().parent_path() == folder.parent_path().parent_path();
  return is_shipped && exists(folder / preset.filename()) ? folder / preset.filename() : preset;
}

std::vector<Release> earlier_releases(Journal& journal) {
  std::vector<Release> releases;
  for (const std::string& name : preset_names("release")) {
    std::filesystem::path file = find_preset("release", name);
    const TomlNode document = read_toml(file, journal);
    Release& release = *releases.insert(releases.begin(), {name, file.replace_extension(), {}, {}});
    std::ranges::replace(release.number, '-', '.');
    if (const TomlNode* names = document.find("names")) {
      for (const TomlNode& item : names->items) release.names.insert(item.text);
    }
    if (const TomlNode* renamed = document.find("renamed")) {
      for (const TomlNode& entry : renamed->items)
        release.renamed[expression_name(entry.key)] = expression_name(entry.text);
    }
  }
  return releases;
}

std::optional<std::string> find_parameter(const Recipe& recipe, std::string_view typed, Journal& journal) {
  const std::string name = expression_name(typed);
  if (recipe.parameters.contains(name)) return name;
  Settings renamed;
  for (Release& release : earlier_releases(journal)) renamed.merge(release.renamed);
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
