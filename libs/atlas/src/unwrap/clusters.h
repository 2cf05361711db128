#pragma once

#include "unwrap/chart.h"

namespace patina {

/// Labels the faces so that each label is a compact piece that mostly faces one way. `least_flatness` bounds the length
/// of a piece's mean normal, which is 1 for a plane and 0.5 for a hemisphere. A curved piece stays under `most_area`.
std::vector<std::uint32_t> cluster_faces(const Mesh& mesh, const Patch& patch, double least_flatness, double most_area);

}  // namespace patina
