#pragma once

#include "source_file.h"

namespace patina {

/// Finishes the textures that `source` gave the mesh, from number `first` on. One that is named as a tile, such as
/// paint.1001.png, arrives with both its bytes and its fellows. It becomes their set if its faces lie on several of
/// them and on no other tile, and else stays one image. The tiles of sets get their hashes.
void settle_tile_sets(Mesh& mesh, std::size_t first, const SourceFile& source, Journal& journal);

/// Names the tiles that faces lie on and their UDIM sets lack.
void warn_of_missing_tiles(const Mesh& mesh, const std::string& mesh_name, Journal& journal);

}  // namespace patina
