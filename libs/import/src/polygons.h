#pragma once

#include <span>

#include "patina/mesh/mesh.h"

namespace patina {

/// Cuts a polygon, which may be concave, into triangles of the same winding.
void triangulate(std::vector<std::uint32_t>& polygon, std::span<const V3f> positions, std::vector<Triangle>& triangles);

}  // namespace patina
