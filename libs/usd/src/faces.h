#pragma once

#include <pxr/usd/usdGeom/mesh.h>
#include <pxr/usd/usdGeom/primvar.h>

#include <array>
#include <optional>

#include "subdivision.h"

namespace patina {

/// A mesh's faces as triangles, the same on the way in and on the way out. A *corner* is one of USD's face-vertices.
/// Those of a subdivision surface are its polygons'.
struct Faces {
  struct Facet {
    int face;
    std::array<int, 3> corners;  ///< counter-clockwise
  };

  /// The faces that one prim binds a material to: a subset, or last the mesh itself.
  struct Group {
    UsdPrim prim;
    std::vector<Facet> facets{};
  };

  /// Throws if its arrays don't fit each other. `cuts` is how often to subdivide it.
  Faces(const UsdGeomMesh& mesh, UsdTimeCode time, int cuts);

  /// A hash of the faces, by which an export knows that they are still those that were aged; and their level.
  std::string shape() const;
  static int level_in(const std::string& shape);

  /// Those of a primvar on these faces. Empty if they are of another type.
  template <class T>
  VtArray<T> values_of(const UsdGeomPrimvar& primvar, UsdTimeCode time) const;

  /// Which of a primvar's values lies on a corner of a face.
  std::size_t place(const TfToken& interpolation, int face, int corner) const;
  /// Whether that many values are enough.
  bool fits(const TfToken& interpolation, std::size_t count) const;

  int level;
  std::optional<Subdivision> subdivision;
  VtVec3fArray points;
  VtIntArray counts;
  VtIntArray indices;
  bool is_left_handed = false;
  std::vector<Group> groups;
};

/// The primvars that hold UVs, with `st` first.
std::vector<UsdGeomPrimvar> uv_primvars(const UsdPrim& mesh);

/// Empty if the values are of another type.
template <class T>
VtArray<T> flattened(const UsdGeomPrimvar& primvar, UsdTimeCode time) {
  VtValue value;
  return primvar && primvar.ComputeFlattened(&value, time)
             ? value.Cast<VtArray<T>>().template GetWithDefault<VtArray<T>>()
             : VtArray<T>();
}

template <class T>
VtArray<T> Faces::values_of(const UsdGeomPrimvar& primvar, UsdTimeCode time) const {
  VtValue value;
  if (!subdivision || !primvar || !primvar.Get(&value, time)) return flattened<T>(primvar, time);
  VtIntArray numbers;
  primvar.GetIndices(&numbers, time);
  return subdivision->refined(value.Cast<VtArray<T>>().template GetWithDefault<VtArray<T>>(),
                              primvar.GetInterpolation(), numbers);
}

}  // namespace patina
