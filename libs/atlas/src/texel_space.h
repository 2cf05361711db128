#pragma once

#include "patina/atlas/atlas.h"
#include "plane_triangle.h"

namespace patina {

/// Where a triangle lies in its tile's image, in which y runs down.
inline PlaneTriangle in_texels(const Mesh& mesh, const Atlas& atlas, std::uint32_t triangle) {
  const Tile& tile = atlas.tiles[mesh.triangle_tiles[triangle]];
  PlaneTriangle plane{};
  for (int k = 0; k < 3; ++k) {
    const V2d uv(mesh.map_uvs[mesh.triangles[triangle][k]]);
    plane.corners[k] = {uv.x * tile.width, (1 - uv.y) * tile.height};
  }
  return plane;
}

}  // namespace patina
