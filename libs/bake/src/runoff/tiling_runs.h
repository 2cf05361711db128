#pragma once

#include "patina/maps/flow_graph.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// Makes the runs on the plane of mesh/tiling.h the same in every repeat, and as many at any height.
std::vector<RunPoint> repeating_runs(std::span<const RunPoint> runs, const Mesh& plane);

}  // namespace patina
