#pragma once

#include <pxr/usd/usdGeom/mesh.h>
#include <pxr/usd/usdSkel/cache.h>

#include <optional>
#include <set>

#include "message.h"

namespace patina {

/// Poses meshes by their skeletons and blend shapes.
class Skinning {
 public:
  struct Pose {
    VtVec3fArray points;  ///< in the mesh's own space
    /// For each point, what turns its normals.
    std::vector<GfMatrix3f> turns;
  };

  /// Nothing for a mesh that has no skeleton.
  std::optional<Pose> pose(const UsdGeomMesh& mesh, UsdTimeCode time);

 private:
  UsdSkelCache cache_;
  std::set<SdfPath> roots_;  ///< those in the cache
};

}  // namespace patina
