#include "faces.h"

#include <pxr/base/arch/hash.h>
#include <pxr/usd/usdGeom/primvarsAPI.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include <numeric>

#include "mesh_edits.h"
#include "polygons.h"

namespace patina {
namespace {

/// -1 for a hole.
std::vector<int> groups_of_faces(const UsdGeomMesh& mesh, UsdTimeCode time, Faces& faces) {
  const std::vector<UsdGeomSubset> subsets = UsdShadeMaterialBindingAPI(mesh.GetPrim()).GetMaterialBindSubsets();
  std::vector<int> numbers(faces.counts.size(), static_cast<int>(subsets.size()));
  const auto assign = [&](const UsdAttribute& list, int number) {
    VtIntArray members;
    list.Get(&members, time);
    for (const int face : members.AsConst()) {
      if (face < 0 || face >= std::ssize(numbers)) {
        refuse("%s lists face %d, and the mesh has only %zu", list.GetPath().GetText(), face, numbers.size());
      }
      numbers[face] = number;
    }
  };
  for (const UsdGeomSubset& subset : subsets) {
    assign(subset.GetIndicesAttr(), static_cast<int>(faces.groups.size()));
    faces.groups.push_back({subset.GetPrim()});
  }
  faces.groups.push_back({mesh.GetPrim()});
  assign(mesh.GetHoleIndicesAttr(), -1);
  return numbers;
}

}  // namespace

Faces::Faces(const UsdGeomMesh& mesh, UsdTimeCode time, int cuts) : level(cuts) {
  mesh.GetPointsAttr().Get(&points, time);
  mesh.GetFaceVertexCountsAttr().Get(&counts, time);
  mesh.GetFaceVertexIndicesAttr().Get(&indices, time);
  TfToken orientation;
  mesh.GetOrientationAttr().Get(&orientation);
  is_left_handed = orientation == UsdGeomTokens->leftHanded;
  std::string fault = "a face has fewer than no corners";
  if (std::any_of(counts.cbegin(), counts.cend(), [](int count) { return count < 0; }) ||
      !UsdGeomMesh::ValidateTopology(indices, counts, points.size(), &fault)) {
    refuse("the mesh %s is damaged (%s); export it again", mesh.GetPath().GetText(), fault.c_str());
  }

  std::vector<int> numbers = groups_of_faces(mesh, time, *this);
  if (level > 0) {
    subdivision.emplace(mesh, time, level);
    points = subdivision->refined(points, UsdGeomTokens->vertex);
    counts = subdivision->counts;
    indices = subdivision->indices;
    numbers = gathered(numbers, subdivision->control_faces);
  }
  std::vector<V3f> positions;
  std::vector<std::uint32_t> polygon;
  std::vector<Triangle> triangles;
  for (int face = 0, first = 0; face < std::ssize(numbers); first += counts.AsConst()[face++]) {
    positions.clear();
    triangles.clear();
    for (int corner = first; corner < first + counts.AsConst()[face]; ++corner) {
      const GfVec3f& point = points.AsConst()[indices.AsConst()[corner]];
      positions.emplace_back(point[0], point[1], point[2]);
    }
    const float sum = std::accumulate(positions.begin(), positions.end(), 0.0F,
                                      [](float so_far, const V3f& p) { return so_far + p.length2(); });
    if (numbers[face] < 0 || !std::isfinite(sum)) continue;
    polygon.resize(positions.size());
    std::iota(polygon.begin(), polygon.end(), 0);
    triangulate(polygon, positions, triangles);
    for (Triangle& triangle : triangles) {
      if (is_left_handed) std::swap(triangle[1], triangle[2]);
      Facet& facet = groups[numbers[face]].facets.emplace_back(Facet{face, {}});
      for (int k = 0; k < 3; ++k) facet.corners[k] = first + static_cast<int>(triangle[k]);
    }
  }
}

std::string Faces::shape() const {
  std::uint64_t hash = 0;
  const auto add = [&](const auto& values) {
    hash = ArchHash64(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(values[0]), hash);
  };
  add(indices);
  for (const Group& group : groups) add(group.facets);
  return std::to_string(hash) + std::string(level, '+');
}

int Faces::level_in(const std::string& shape) {
  return static_cast<int>(std::ranges::count(shape, '+'));
}

std::size_t Faces::place(const TfToken& interpolation, int face, int corner) const {
  if (interpolation == UsdGeomTokens->faceVarying) return corner;
  if (interpolation == UsdGeomTokens->uniform) return face;
  return interpolation == UsdGeomTokens->constant ? 0 : indices[corner];
}

bool Faces::fits(const TfToken& interpolation, std::size_t count) const {
  if (interpolation == UsdGeomTokens->faceVarying) return count >= indices.size();
  if (interpolation == UsdGeomTokens->uniform) return count >= counts.size();
  return count >= (interpolation == UsdGeomTokens->constant ? 1 : points.size());
}

std::vector<UsdGeomPrimvar> uv_primvars(const UsdPrim& mesh) {
  std::vector<UsdGeomPrimvar> found = UsdGeomPrimvarsAPI(mesh).GetPrimvarsWithAuthoredValues();
  std::erase_if(found, [](const UsdGeomPrimvar& primvar) {
    const TfType type = primvar.GetTypeName().GetType();
    return !type.IsA<VtVec2fArray>() && !type.IsA<VtVec2dArray>() && !type.IsA<VtVec2hArray>();
  });
  std::stable_partition(found.begin(), found.end(),
                        [](const UsdGeomPrimvar& primvar) { return primvar.GetPrimvarName() == "st"; });
  return found;
}

}  // namespace patina
