#pragma once

#include <span>
#include <string>

#include "patina/mesh/mesh.h"

namespace patina {

enum class UvSpread {
  one_tile,   ///< within a unit square, though maybe not the first
  udim,       ///< each triangle within one of several tiles
  overshoot,  ///< a little past the edges of 0..1
  tiling      ///< across the squares of a repeating texture
};

/// How some triangles lie in UV space. Shares are of their area on the model.
struct UvSurvey {
  UvSpread spread = UvSpread::one_tile;
  double collapsed_share = 1;  ///< with no area in UV space, or next to none
  double overlapping_share = 0;
  double cover = 0;  ///< their area in UV space, for each tile that they use
  V2f low{0};        ///< their bounds
  V2f high{0};
};

/// `uvs` may be empty.
UvSurvey survey_uvs(const Mesh& mesh, const std::vector<V2f>& uvs, std::span<const std::uint32_t> triangles);

/// Why the UVs can't carry a map, to follow "the UVs ...". Empty if they can.
std::string uv_fault(const UvSurvey& survey);

/// The lower left corner of the unit square that holds the triangle's centroid.
V2f uv_square(const std::vector<V2f>& uvs, const Triangle& triangle);

constexpr int udim_of(const V2f& square) {
  return 1001 + static_cast<int>(square.x) + 10 * static_cast<int>(square.y);
}

}  // namespace patina
