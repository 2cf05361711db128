#pragma once

#include <string_view>

namespace patina {

/// The release, such as "1.0.0".
std::string_view version();

}  // namespace patina
