#pragma once

#include <string>

namespace patina {

/// Where "set." starts, in the key of a map's parameter that holds a recipe's: "set.NAME" or "GLOB: set.NAME". It is
/// `npos` for any other key.
inline std::size_t setting_start(const std::string& key) {
  if (key.starts_with("set.")) return 0;
  const std::size_t label_end = key.rfind(": set.");
  return label_end == std::string::npos ? label_end : label_end + 2;
}

}  // namespace patina
