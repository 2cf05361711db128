#pragma once

#include <string>
#include <string_view>

#include "patina/mesh/mesh.h"

// The prepared mesh as a GLB file that other programs can open. Neither function needs Assimp.
namespace patina {

/// The same mesh gives the same bytes.
std::string encode_mesh(const Mesh& mesh);

/// Gives back exactly what `encode_mesh` was given, but for vertices that nothing uses. It reads no other GLB files.
Mesh decode_mesh(std::string_view glb);

}  // namespace patina
