#pragma once

#include "patina/maps/surface_map.h"

namespace patina {

/// Takes out of a tiling plane's bake what comes of its being finite: the wind's pattern on a facade, the ground's
/// splash, and the growth of run-off from its top to its bottom.
void even_out_tiling_plane(SurfaceMap& map);

}  // namespace patina
