#pragma once

#include <vector>

#include "patina/maps/surface_map.h"
#include "patina/mesh/mesh.h"
#include "patina/shading/appearance.h"

namespace patina {

/// A part's look without its textures.
MetallicRoughness plain_look(const Mesh& mesh, std::size_t part);

/// Whether a texture or vertex colours make it vary.
bool look_varies(const SurfaceMap& surface, const Mesh& mesh, std::size_t part);

/// The asset's look at each site. A texture that can't be decoded is left out, with a warning.
std::vector<MetallicRoughness> own_looks(const SurfaceMap& surface, const Mesh& mesh, Journal& journal);

/// The asset's normal texture at each site, as unit vectors in tangent space. Empty if it has none.
std::vector<V3f> own_normals(const SurfaceMap& surface, const Mesh& mesh, Journal& journal);

}  // namespace patina
