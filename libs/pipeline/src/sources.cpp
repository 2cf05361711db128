#include "sources.h"

#include "patina/core/error.h"
#include "patina/core/hash.h"

namespace patina {

void Sources::check_output(const std::filesystem::path& file) const {
  if (!is_regular_file(file)) return;
  for (const auto& [label, hash] : hashes_) {
    if (label.find(file.filename().string()) == std::string::npos || hash_file(file) != hash) continue;
    fail("{}: this output would replace an input that the map was made from; write it elsewhere", file.string());
  }
}

}  // namespace patina
