#include "patina/recipe/inputs.h"

#include "patina/core/files.h"
#include "patina/core/hash.h"

namespace patina {

void Inputs::note(std::string_view kind, const std::filesystem::path& file) {
  require_file(file, journal_);
  record_hash(hashes_, fmt::format("{} {}", kind, file.filename().string()), file);
}

TomlNode Inputs::read(std::string_view kind, const std::filesystem::path& file) {
  TomlNode document = read_toml(file, journal_);
  note(kind, file);
  return document;
}

TomlNode Inputs::read_typed(std::string_view kind, const std::string& text) {
  const std::string hash = hash_bytes(text);
  hashes_[fmt::format("{} text {}", kind, hash.substr(0, 8))] = hash;
  return parse_toml(text, fmt::format("<{}>", kind));
}

}  // namespace patina
