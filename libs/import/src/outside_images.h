#pragma once

#include "source_file.h"

// Images outside the asset's folder, as in ../textures/. Each must decode, and gets a notice.
namespace patina {

/// Leaves in the texture's bytes nothing but what its pixels are made from.
void admit_outside_image(SourceTexture& texture, const std::filesystem::path& file, const SourceFile& source,
                         Journal& journal);

/// Tiles stay where they are, and are only sampled.
void admit_outside_tiles(const SourceTexture& set, const SourceFile& source, Journal& journal);

}  // namespace patina
