#pragma once

#include "source_file.h"

namespace patina {

/// Brings a material of a format other than glTF to glTF's terms. There a texture replaces its factor, which stands in
/// only if the image can't be read.
void let_textures_replace_factors(SourceMaterial& material);

/// Exporters disagree on which end is clear, so a wholly clear material is taken to be opaque.
void set_opacity(SourceMaterial& material, float opacity);

/// Warns of a texture that has no place in glTF's material, and keeps outputs from replacing its file.
void leave_out_texture(std::string_view slot, const std::string& name, const std::filesystem::path& owner,
                       const SourceFile& source, Journal& journal);

}  // namespace patina
