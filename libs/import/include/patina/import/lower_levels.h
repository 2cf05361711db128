#pragma once

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// All objects of a scene that are at one level of detail.
struct LowerLevel {
  int level = 0;  ///< 2 for Rock_LOD2
  Mesh mesh;      ///< as `import_mesh` gives it; its materials start with the finest level's
};

/// The coarser levels of the parts that age, which import passed over, in the mesh's model space. The finest is first.
/// They are known by their names, or by glTF's MSFT_lod. `uv_set` is that of `ImportOptions`.
std::vector<LowerLevel> lower_levels(const Mesh& mesh, int uv_set);

}  // namespace patina
