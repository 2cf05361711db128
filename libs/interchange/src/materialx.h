#pragma once

#include "texels.h"
#include "texture_names.h"

namespace patina {

/// The maps that a MaterialX document points to.
std::vector<std::string> materialx_maps(bool with_opacity);

/// A MaterialX 1.39 document with an OpenPBR material for each texture set. `side_files` are hashes by file name.
std::string encode_materialx(const ExportTarget& target, const SurfaceMap& surface, const TexelMap& texels,
                             const TextureNames& names, TextureFormat format, bool with_opacity,
                             const Settings& side_files);

}  // namespace patina
