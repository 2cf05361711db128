#pragma once

#include <span>

#include "unwrap/chart.h"

namespace patina {

/// Cuts the triangles into flat charts at their true size. Each triangle is in exactly one, none is flipped, and no
/// chart overlaps itself or spans two parts.
std::vector<Chart> unwrap(const Mesh& mesh, std::span<const std::uint32_t> triangles);

}  // namespace patina
