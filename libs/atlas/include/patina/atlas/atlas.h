#pragma once

#include <optional>

#include "patina/core/journal.h"
#include "patina/core/parameters.h"
#include "patina/maps/layout.h"
#include "patina/mesh/mesh.h"

namespace patina {

enum class Unwrap { automatic, always, never };

struct AtlasOptions {
  std::optional<int> resolution;  ///< 1024 if neither this nor `texel_size` is given
  std::optional<Length> texel_size;
  Unwrap unwrap = Unwrap::automatic;
  bool texture_sets = false;

  void declare(Parameters& p);
};

/// The images that a mesh's map UVs lie on.
struct Atlas {
  std::vector<Tile> tiles;
  bool kept_uvs = false;  ///< the map UVs are the source's, less each tile's offset
};

/// Fills the mesh's `map_uvs` and `triangle_tiles`: from its own UVs if they are usable, else by unwrapping it. A
/// notice says which, and why. Vertices are split and renumbered; triangles keep their order.
Atlas make_atlas(Mesh& mesh, const AtlasOptions& options, Journal& journal);

}  // namespace patina
