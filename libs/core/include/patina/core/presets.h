#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace patina {

/// A path has a slash or a dot, and a preset's name has neither.
bool is_path(std::string_view name_or_path);

/// The file for a preset's name, in any letter case, or for a path. `kind` is "recipe", "material" or "climate".
/// A path has a slash or an extension, and is relative to `beside`. A name is looked for in the `<kind>s` folder of
/// each preset folder: those added, then those in PATINA_PRESETS (colon-separated), then the shipped one.
std::filesystem::path find_preset(std::string_view kind, std::string_view name_or_path,
                                  const std::filesystem::path& beside = {});

/// The names of all presets of a kind, sorted.
std::vector<std::string> preset_names(std::string_view kind);

/// For a program that is not installed beside Patina's own. Call it before any job starts.
void add_preset_folder(const std::filesystem::path& folder);

}  // namespace patina
