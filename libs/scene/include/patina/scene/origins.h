#pragma once

#include "patina/mesh/mesh.h"
#include "patina/scene/scene.h"

// From a mesh's triangles back to its scene.
namespace patina {

/// Where one of the mesh's triangles is in the scene.
struct SceneTriangle {
  std::uint32_t primitive = 0;  ///< among its part's
  Triangle vertices{};          ///< of that primitive, in the order of the mesh's corners
};

std::vector<SceneTriangle> scene_triangles(const Scene& scene, const Mesh& mesh);

/// The second set of vertex colours, at each triangle's corners, and white where there is none. Colours that don't
/// tint the asset are kept there, such as a textured FBX's. Empty if no part has any.
std::vector<std::array<V4f, 3>> second_colours(const Mesh& mesh);

}  // namespace patina
