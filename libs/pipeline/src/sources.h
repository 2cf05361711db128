#pragma once

#include <filesystem>

#include "patina/core/parameters.h"

namespace patina {

/// The files that earlier stages read, such as the mesh, its textures and the masks. This stage doesn't open them, so
/// the journal can't guard them; but the maps' headers know them by name and hash.
class Sources {
 public:
  /// `inputs` is that of a header.
  void add(const Settings& inputs) { hashes_.insert(inputs.begin(), inputs.end()); }
  /// Throws if the file is one of them.
  void check_output(const std::filesystem::path& file) const;

 private:
  std::multimap<std::string, std::string> hashes_;
};

}  // namespace patina
