#pragma once

#include "patina/mesh/mesh.h"
#include "patina/scene/scene.h"

namespace patina {

/// A glTF document's materials, ready to evaluate. `textures` are its images, by number.
std::vector<SourceMaterial> read_gltf_materials(const Scene& scene, const std::vector<SourceTexture>& textures);

}  // namespace patina
