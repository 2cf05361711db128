#include "patina/core/presets.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/shipped_files.h"
#include "patina/core/text.h"

namespace patina {
namespace {

std::vector<std::filesystem::path>& added_preset_folders() {
  static std::vector<std::filesystem::path> folders;
  return folders;
}

std::string folder_of(std::string_view kind) {
  return fmt::format("{}{}", kind, kind.ends_with('s') ? "es" : "s");
}

std::map<std::string, std::filesystem::path> presets_of(std::string_view kind) {
  std::vector<std::filesystem::path> folders = added_preset_folders();
  if (const char* list = std::getenv("PATINA_PRESETS")) {
    for (const std::string& folder : split(list, ":")) folders.emplace_back(folder);
  }
  folders.push_back(program_folder().parent_path() / "share/patina/presets");

  std::map<std::string, std::filesystem::path> presets;
  for (const std::filesystem::path& folder : folders) {
    std::error_code absent;
    for (const auto& entry : std::filesystem::directory_iterator(folder / folder_of(kind), absent)) {
      if (extension_of(entry) == ".toml") presets.emplace(lower_case(entry.path().stem().string()), entry);
    }
  }
  return presets;
}

}  // namespace

std::filesystem::path shipped_file(const std::filesystem::path& name) {
  for (const std::filesystem::path& folder : added_preset_folders()) {
    if (exists(folder.parent_path() / name)) return folder.parent_path() / name;
  }
  return program_folder().parent_path() / "share/patina" / name;
}

bool is_path(std::string_view name_or_path) {
  return name_or_path.find_first_of("/.") != std::string_view::npos;
}

std::filesystem::path find_preset(std::string_view kind, std::string_view name_or_path,
                                  const std::filesystem::path& beside) {
  if (is_path(name_or_path)) return beside / name_or_path;
  const auto presets = presets_of(kind);
  if (presets.empty())
    fail("there are no {} presets; set PATINA_PRESETS to the folder that holds {}/", kind, folder_of(kind));
  const auto found = presets.find(lower_case(trim(name_or_path)));
  if (found == presets.end()) throw Error(unknown_name(kind, name_or_path, preset_names(kind)));
  return found->second;
}

std::vector<std::string> preset_names(std::string_view kind) {
  std::vector<std::string> names;
  for (const auto& preset : presets_of(kind)) names.push_back(preset.first);
  return names;
}

void add_preset_folder(const std::filesystem::path& folder) {
  added_preset_folders().push_back(folder);
}

}  // namespace patina
