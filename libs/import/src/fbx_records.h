#pragma once

#include <map>
#include <string>

// What an FBX file says and Assimp doesn't pass on.
namespace patina {

/// Assimp drops a property of the type Visibility, and gives one of the type Number as a node's metadata.
void expose_fbx_visibility(std::string& bytes);

/// The default weights of morph targets, from 0 to 1, by the names of the node and of the target.
using MorphWeights = std::map<std::pair<std::string, std::string>, float>;

/// Damage is left for Assimp to find.
MorphWeights fbx_morph_weights(std::string_view bytes);

}  // namespace patina
