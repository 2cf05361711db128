#pragma once

#include <string>

namespace patina {

/// With only the last name of each path that is in it.
std::string without_folders(const std::string& text);

}  // namespace patina
