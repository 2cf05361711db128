#pragma once

#include <optional>

#include "faces.h"

namespace patina {

/// The UVs that our textures lie on, for some of a mesh's triangles.
class NewUvs {
 public:
  /// With the frame of our normal texture, in the mesh's own space.
  struct Corner {
    GfVec2f uv;
    GfVec3f tangent;
    GfVec3f bitangent;
  };

  /// Each of the item's "groups" has its "number", some of its "triangles", and three "corners" for each of those.
  /// Throws if the mesh is not the one that was aged.
  NewUvs(const UsdPrim& mesh, const Json& item, UsdTimeCode time);

  const Faces& faces() const { return faces_; }

  /// Whether the mesh has them already, under that name.
  bool are_in(const TfToken& name) const;

  /// Adds them as a primvar unless it has them, and their frame as NAME_tangent and NAME_bitangent if that is wanted. A
  /// subdivision surface first becomes its polygons, and a face that a seam runs through is cut into its triangles.
  /// Returns how many were.
  int write(const TfToken& name, bool with_frame) const;

 private:
  struct MappedFacet {
    Faces::Facet facet;
    std::optional<std::array<Corner, 3>> corners;
  };

  UsdGeomMesh mesh_;
  UsdTimeCode time_;
  Faces faces_;
  std::vector<MappedFacet> facets_;  ///< by face
};

}  // namespace patina
