#pragma once

#include "patina/core/toml.h"

namespace patina {

/// The files that decide a result, and their hashes for its header.
class Inputs {
 public:
  explicit Inputs(Journal& journal) : journal_(journal) {}

  /// Records a file under its kind and name, such as "recipe copper.toml".
  void note(std::string_view kind, const std::filesystem::path& file);
  TomlNode read(std::string_view kind, const std::filesystem::path& file);
  /// A document that is in no file.
  TomlNode read_typed(std::string_view kind, const std::string& text);

  Journal& journal() const { return journal_; }
  const Settings& hashes() const { return hashes_; }

 private:
  Journal& journal_;
  Settings hashes_;
};

}  // namespace patina
