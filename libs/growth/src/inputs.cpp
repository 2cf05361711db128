#include "inputs.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"

namespace patina {

void Inputs::note(std::string_view kind, const std::filesystem::path& file) {
  require_file(file, journal_);
  const std::string hash = hash_file(file);
  // Files in different folders can share a name.
  const std::string name = fmt::format("{} {}", kind, file.filename().string());
  std::string key = name;
  for (int copy = 2; hashes_.try_emplace(key, hash).first->second != hash; ++copy)
    key = fmt::format("{} ({})", name, copy);
}

TomlNode Inputs::read(std::string_view kind, const std::filesystem::path& file) {
  TomlNode document = read_toml(file, journal_);
  note(kind, file);
  return document;
}

}  // namespace patina
