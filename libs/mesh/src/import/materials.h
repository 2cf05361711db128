#pragma once

#include "source_file.h"

namespace patina {

/// Where a material's textures lie.
struct TextureLayout {
  unsigned uv_set = 0;
  V2f scale{1};
  V2f offset{0};
  bool is_turned = false;
};

/// None if the material has no texture that Patina uses.
std::optional<TextureLayout> texture_layout(const SourceFile& source, unsigned material);

/// Converts a material, and adds the textures that `textures` doesn't have yet. One that is missing gets a warning.
SourceMaterial read_material(const SourceFile& source, unsigned material, std::vector<SourceTexture>& textures,
                             Journal& journal);

}  // namespace patina
