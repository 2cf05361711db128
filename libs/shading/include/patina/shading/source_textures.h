#pragma once

#include <optional>

#include "patina/mesh/mesh.h"
#include "patina/picture/image.h"

namespace patina {

class Journal;

/// One of the mesh's own textures. Empty if none is used, or after a warning if it is damaged.
std::optional<Image> decode_texture(const Mesh& mesh, const TextureUse& use, Journal& journal);

}  // namespace patina
