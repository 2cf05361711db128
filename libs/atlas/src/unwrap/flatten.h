#pragma once

#include "unwrap/chart.h"

namespace patina {

/// Lays a connected patch flat with as little stretch as it can. The patch should mostly face one way. Faces may still
/// come out flipped, stretched or overlapping. A single face never does.
Chart flatten(const Mesh& mesh, const Patch& patch);

}  // namespace patina
