#pragma once

#include <filesystem>

namespace patina {

/// Whether a file of a format that Patina writes goes on to its proper end. A crash or a failed copy can cut one short.
bool is_whole_file(const std::filesystem::path& file);

}  // namespace patina
