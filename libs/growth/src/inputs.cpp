#include "inputs.h"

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

}  // namespace patina
