#pragma once

#include "patina/interchange/export_options.h"
#include "texels.h"

namespace patina {

/// The map's tiles at the size of their textures: `--texture-size`, or else large enough for both the map and the
/// asset's own textures.
std::vector<Tile> texture_tiles(const TexelMaker::Model& model, const ExportOptions& options, Journal& journal);

/// Whether a texture is so small that one patch would tell too little of what lies in a texel.
bool is_supersampled(const TexelMaker::Model& model, const std::vector<Tile>& tiles, std::size_t tile);

}  // namespace patina
