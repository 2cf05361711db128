#pragma once

#include "source_file.h"

namespace patina {

/// `source` must have its scene and its textures.
SourceMaterial read_gltf_material(const SourceFile& source, const Json& material);

}  // namespace patina
