#pragma once

#include "source_file.h"

namespace patina {

/// The plane of mesh/tiling.h, with the texture set that `file` belongs to on it, or with no material if that is empty.
SourceFile read_tiling_plane(const std::filesystem::path& file, const ImportOptions& options, Journal& journal);

/// Gives the plane's mesh its map UVs, and a surround that doesn't age. So the plane has no free edge, water comes down
/// onto it, and the ground is far below.
void surround_tiling_plane(Mesh& mesh);

}  // namespace patina
