#pragma once

#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

/// Cuts a polygon, which may be concave, into triangles of the same winding.
void triangulate(std::vector<std::uint32_t>& polygon, std::span<const V3f> positions, std::vector<Triangle>& triangles);

/// One outline that goes round the first loop, and along a cut into each of the others, which are its holes. The loops
/// have numbers of `points`. Throws if a hole can't be reached.
std::vector<std::uint32_t> join_holes(std::vector<std::vector<std::uint32_t>> loops, std::span<const V3d> points);

}  // namespace patina
