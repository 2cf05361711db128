#pragma once

#include "subdivision.h"

namespace patina {

/// Puts a subdivision surface's polygons in the place of its control mesh. Its primvars, subsets, animation, skin and
/// blend shapes go over to them.
void tessellate(const UsdGeomMesh& mesh, const Subdivision& polygons, UsdTimeCode time);

}  // namespace patina
