#pragma once

#include <set>

#include "source_file.h"

namespace patina {

/// The materials that an OBJ's `mtllib` lines lead to, by name. Only those in `used` are read, with their textures.
/// Assimp would drop a texture's scale and offset, several kinds of texture, and quoted names.
std::map<std::string, SourceMaterial> read_material_files(const std::vector<std::string>& lines,
                                                          const std::set<std::string>& used, SourceFile& source,
                                                          Journal& journal);

}  // namespace patina
