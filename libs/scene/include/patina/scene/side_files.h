#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "patina/core/journal.h"

namespace patina {

/// Finds a file that `owner` names, as it may have been named on another system: with backslashes, %20 escapes, other
/// letter case, or in a folder that is gone. It looks at `name` from the owner's folder, then beside the owner and in
/// its textures/, then likewise about `mesh_file` if that is given. The journal notes where the file is, or else each
/// place.
std::optional<std::filesystem::path> find_side_file(std::string name, const std::filesystem::path& owner,
                                                    Journal& journal, const std::filesystem::path& mesh_file = {});

/// The files of a name with a UDIM token in it, by their numbers, from the first of those places that has any.
std::map<int, std::filesystem::path> find_udim_tiles(const std::string& name, const std::filesystem::path& owner,
                                                     const std::filesystem::path& mesh_file);

/// A URI's %20 and the like, as bytes.
std::string unescaped_uri(std::string_view uri);

/// Trimmed. A byte that is not valid UTF-8 becomes U+FFFD, so that any format can hold the text.
std::string utf8_text(std::string_view text);

}  // namespace patina
