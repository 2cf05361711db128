#pragma once

#include "key_texels.h"

// The textures of the plane of mesh/tiling.h.
namespace patina {

/// The plane's one tile, at a size whose repeat has the width asked for; by default its source's, or else the map's.
Tile tiling_plane_size(const TexelMaker::Model& model, const ExportOptions& options);

/// The files of one repeat, which wrap. `planes` are the whole plane's stored values for each map. That of number
/// `guide`, which may follow them, decides where all are cut.
std::vector<std::string> encode_repeats(std::vector<Image> planes, std::size_t guide, std::span<const TextureMap> maps,
                                        const TextureEncoding& encoding);

/// Cuts the keys of the whole plane down to one repeat, all along the same lines, and returns its size.
Tile wrap_keys(std::vector<KeyTexels>& keys, const Tile& plane);

}  // namespace patina
