#pragma once

#include "patina/studio/wedge.h"

namespace patina {

/// One picture of a wedge.
struct Variation {
  GrowthOptions growth;
  std::optional<Age> years;
  std::vector<std::string> caption;  ///< a line for each axis
  std::string history;               ///< those that differ only in age have the same
};

struct VariationGrid {
  std::vector<Variation> cells;  ///< row by row
  int columns = 1;
};

/// Throws for a mistake in an axis's form. Those in a recipe's parameters show when a `Growth` is made.
VariationGrid variations_of(const WedgeJob& job);

}  // namespace patina
