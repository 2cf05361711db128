#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace patina {

/// Finds a file that `mesh_file` names, as it may have been named on another system: with backslashes, %20 escapes,
/// other letter case, or in a folder that is gone. It looks at `path`, then beside the mesh and in its textures/.
std::optional<std::filesystem::path> find_side_file(std::string path, const std::filesystem::path& mesh_file);

/// A URI's %20 and the like, as bytes.
std::string unescaped_uri(std::string_view uri);

}  // namespace patina
