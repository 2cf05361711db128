#pragma once

#include "patina/maps/surface_map.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// Whether a part that ages has holes cut by its texture, or lets light through.
bool has_opacity(const Mesh& mesh);

/// The asset's own opacity at each site. A cut-out's edge is at a half, whatever its own cutoff. Empty unless it
/// `has_opacity`.
std::vector<float> own_opacities(const SurfaceMap& surface, const Mesh& mesh, Journal& journal);

}  // namespace patina
