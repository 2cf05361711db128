#include "mesh_edits.h"

#include <pxr/usd/usdGeom/subset.h>

#include <set>

namespace patina {

std::vector<UsdTimeCode> value_times(const UsdAttribute& attribute) {
  std::vector<double> samples;
  if (attribute) attribute.GetTimeSamples(&samples);
  std::vector<UsdTimeCode> times{UsdTimeCode::Default()};
  times.insert(times.end(), samples.begin(), samples.end());
  return times;
}

void reindex(const UsdGeomPrimvar& primvar, const std::vector<int>& places) {
  if (!primvar.IsIndexed()) {
    primvar.SetIndices(VtIntArray(places.begin(), places.end()));
    return;
  }
  change_values<VtIntArray>(primvar.GetIndicesAttr(),
                            [&](const VtIntArray& own, UsdTimeCode) { return gathered(own, places); });
}

void renumber_faces(const UsdGeomMesh& mesh, const std::vector<int>& old_faces) {
  const auto renumbered = [&](const VtIntArray& listed, UsdTimeCode) {
    const std::set<int> members(listed.begin(), listed.end());
    VtIntArray now;
    for (int face = 0; face < std::ssize(old_faces); ++face) {
      if (members.contains(old_faces[face])) now.push_back(face);
    }
    return now;
  };
  change_values<VtIntArray>(mesh.GetHoleIndicesAttr(), renumbered);
  for (const UsdGeomSubset& subset : UsdGeomSubset::GetGeomSubsets(mesh, UsdGeomTokens->face))
    change_values<VtIntArray>(subset.GetIndicesAttr(), renumbered);
}

}  // namespace patina
