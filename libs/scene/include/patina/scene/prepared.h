#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "patina/mesh/mesh.h"

// The prepared mesh as a GLB file that other programs can open, unless it is large. Neither function needs Assimp.
namespace patina {

/// The same mesh gives the same bytes. The tiles of UDIM sets are named from the folder of `map_file`, if it is given.
std::string encode_mesh(const Mesh& mesh, const std::filesystem::path& map_file = {});

/// Gives back exactly what `encode_mesh` was given, but for vertices that nothing uses. It reads no other GLB files.
Mesh decode_mesh(std::string_view glb, const std::filesystem::path& map_file = {});

}  // namespace patina
