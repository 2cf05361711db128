#pragma once

#include <filesystem>
#include <string_view>

#include "patina/core/journal.h"

namespace patina {

/// Assimp ignores an extension that a .gltf or .glb file requires and it doesn't know. This throws if the geometry
/// would then be noise, and warns if textures would be lost.
void check_gltf_extensions(std::string_view bytes, const std::filesystem::path& file, Journal& journal);

}  // namespace patina
