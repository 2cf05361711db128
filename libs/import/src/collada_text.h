#pragma once

#include <assimp/scene.h>

#include <map>
#include <string>

namespace patina {

/// Blender gives a skin's bind shape within the parent of its node, where COLLADA wants it in the scene. These are the
/// bind shapes of a file that it wrote, by the names of their nodes.
using BindShapes = std::map<std::string, aiMatrix4x4>;

/// Rewrites what COLLADA allows and Assimp misreads or refuses.
BindShapes mend_collada(std::string& xml);

void place_bind_shapes(const BindShapes& shapes, aiScene& scene);

}  // namespace patina
