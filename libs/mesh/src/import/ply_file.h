#pragma once

#include <assimp/scene.h>

#include <filesystem>
#include <memory>
#include <string_view>

#include "patina/core/journal.h"
#include "patina/core/vectors.h"

namespace patina {

/// Reads PLY in place of Assimp, which takes a triangle strip for one triangle, smears UVs that are given by face, and
/// reads on past the end of a file that is cut short, all without a word. Add `offset` to get the file's coordinates.
std::unique_ptr<aiScene> read_ply(std::string_view bytes, const std::filesystem::path& file, V3d& offset,
                                  Journal& journal);

}  // namespace patina
