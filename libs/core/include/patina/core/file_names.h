#pragma once

#include <string>

namespace patina {

/// For a name of the asset's that goes into file names, which have at most 255 bytes, and into XML, which can't hold
/// U+FFFE or U+FFFF.
std::string file_safe_name(std::string name);

}  // namespace patina
