#pragma once

#include "traced_mesh.h"

namespace patina {

/// Follows light that enters at `entry` along `direction`, scattering evenly and losing nothing: the surface's
/// reflectance has already coloured it. `key` draws the steps. Returns where it comes out, with normals that face out.
MeshPoint walk_beneath(const TracedMesh& model, const MeshPoint& entry, const V3f& direction, float mean_free_path_m,
                       std::uint32_t key);

}  // namespace patina
