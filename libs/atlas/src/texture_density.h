#pragma once

#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

/// How many textures of 4096² these triangles need after an unwrap, to keep as many texels as the asset's own textures
/// give them. A texture that repeats would ask for any number, so it doesn't count.
int tiles_for_own_textures(const Mesh& mesh, std::span<const std::uint32_t> triangles, double cover);

}  // namespace patina
