#pragma once

#include "traced_mesh.h"

namespace patina {

/// Where a random walk comes out of a solid. The point's normals face out.
struct WalkExit {
  MeshPoint point;
  V3f weight;
};

/// Follows light that enters at `entry` along `direction`, scattering evenly and losing nothing: the surface's
/// reflectance has already coloured it. `key` draws the steps.
WalkExit walk_beneath(const TracedMesh& model, const MeshPoint& entry, const V3f& direction,
                      const V3f& mean_free_path_m, std::uint32_t key);

}  // namespace patina
