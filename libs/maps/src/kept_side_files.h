#pragma once

#include "map_header.h"

// A map that is copied or renamed still names the side files of the original. So before one of those is replaced or
// removed, its content is kept under another name, where such a map then finds it.
namespace patina {

/// "s.kept-1a2b3c4d.flow.exr" for "s.flow.exr", by its hash.
std::filesystem::path kept_path(const std::filesystem::path& side_file, const std::string& hash);

/// `doomed` are side files of `map_file`, each with the temporary file that will replace it, or with an empty path.
void keep_side_files_in_use(const std::filesystem::path& map_file,
                            const std::map<std::filesystem::path, std::filesystem::path>& doomed, Journal& journal);

}  // namespace patina
