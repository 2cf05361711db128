#pragma once

#include <pxr/usd/usdGeom/mesh.h>

#include <memory>

#include "message.h"

namespace patina {

/// Whether a renderer would round the mesh off. USD's default is that it would, but a file that gives normals and names
/// no scheme means polygons.
bool is_subdivision_surface(const UsdGeomMesh& mesh);

/// A subdivision surface as polygons whose points lie on its limit surface, with its creases, corners and boundaries.
class Subdivision {
 public:
  /// Cuts each face `level` times, at least once. The mesh's topology must be valid.
  Subdivision(const UsdGeomMesh& mesh, UsdTimeCode time, int level);

  /// The fewest cuts that keep the polygons within 0.2% of the mesh's size from the surface, up to `most`.
  static int level_for(const UsdGeomMesh& mesh, UsdTimeCode time, int most);

  /// The polygons' values, for those of the control mesh. `numbers` is empty, or says which value lies at each place:
  /// face-varying values are smooth only across corners that share one. Empty if there are too few.
  template <class T>
  VtArray<T> refined(const VtArray<T>& values, const TfToken& interpolation, const VtIntArray& numbers = {}) const {
    static_assert(sizeof(T) <= sizeof(GfVec4f), "T holds up to four floats");
    std::vector<GfVec4f> wide(values.size(), GfVec4f(0));
    for (std::size_t i = 0; i < values.size(); ++i) std::memcpy(wide[i].data(), &values[i], sizeof(T));
    wide = refined_wide(std::move(wide), interpolation, numbers);
    VtArray<T> narrow(wide.size());
    for (std::size_t i = 0; i < wide.size(); ++i) std::memcpy(static_cast<void*>(&narrow[i]), &wide[i], sizeof(T));
    return narrow;
  }

  /// By corner, for the polygons' points. They are smooth except across a crease.
  VtVec3fArray normals(const VtVec3fArray& points) const;

  VtIntArray counts;
  VtIntArray indices;
  std::vector<int> control_faces;  ///< that each polygon was cut from

 private:
  struct Cage;

  std::vector<GfVec4f> refined_wide(std::vector<GfVec4f> values, const TfToken& interpolation,
                                    const VtIntArray& numbers) const;

  std::shared_ptr<const Cage> cage_;
};

}  // namespace patina
