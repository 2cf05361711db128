#pragma once

#include "grid_filters.h"

namespace patina {

/// The heights, in pixel widths, whose rises to the right and downward come nearest to these. What is wider than about
/// a sixteenth of the grid is left out, as the shape of the thing that was scanned.
FloatGrid integrated_slopes(const FloatGrid& right, const FloatGrid& down);

/// Whether the slopes are those of a surface only with `down` negated, as when a normal map is of the other convention.
bool is_down_reversed(const FloatGrid& right, const FloatGrid& down);

}  // namespace patina
