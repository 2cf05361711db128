#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "patina/core/journal.h"

namespace patina {

/// A file that a command writes beside its output without being given its name, such as the picture of a fit. Its stamp
/// says which output it was made for, so that it never takes the place of a user's own file.
struct Companion {
  std::filesystem::path file;
  std::filesystem::path output;

  /// For the file's header.
  std::map<std::string, std::string> notes() const;
  /// As `Journal::check_output`, and throws too if the file is there and was not made for this output.
  void check(Journal& journal) const;
};

}  // namespace patina
