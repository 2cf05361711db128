#pragma once

#include <filesystem>

namespace patina {

/// Where a file that lies beside the shipped presets is, such as "page/page.html". It may not exist.
std::filesystem::path shipped_file(const std::filesystem::path& name);

}  // namespace patina
