#pragma once

#include "unwrap/chart.h"

namespace patina {

/// Clears `kept` for each face that overlaps an earlier one that is kept. The faces that are kept run anticlockwise.
void drop_overlaps(const Chart& chart, std::vector<bool>& kept);

}  // namespace patina
