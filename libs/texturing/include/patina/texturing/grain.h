#pragma once

#include "patina/texturing/source_materials.h"

namespace patina {

/// For each triangle, the unit direction in model space in which wood would run there: along the lines of its colour
/// texture if that has any, and else along the face's length. It is the same over a whole face, so that a solid pattern
/// can be drawn out along it.
std::vector<V3f> grain_directions(const Mesh& mesh, const SourceMaterials& source);

}  // namespace patina
