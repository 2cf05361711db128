#pragma once

#include "runoff/run_sources.h"

namespace patina {

/// Follows each run down the surface from its source. The result is as `FlowGraph::runs` holds it.
std::vector<RunPoint> trace_runs(const Terrain& terrain, std::span<const RunSource> sources);

}  // namespace patina
