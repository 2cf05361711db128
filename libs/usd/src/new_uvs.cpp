#include "new_uvs.h"

#include <pxr/usd/usdGeom/primvarsAPI.h>

#include <numeric>
#include <span>

#include "mesh_edits.h"
#include "tessellate.h"

namespace patina {
namespace {

/// A tenth of a texel at 1024², and more than a float's rounding on any tile.
constexpr float same_uv_distance = 1e-4F;

/// Faces after some are cut, by the old faces and corners that they came from.
struct CutFaces {
  VtIntArray counts;
  std::vector<int> faces;
  std::vector<int> corners;
  std::vector<NewUvs::Corner> mapped;  ///< by corner
};

/// The points stay, so whatever moves them still does. Primvars keep their values, and get new indices.
void cut_faces(const UsdGeomMesh& mesh, const Faces& old, const CutFaces& cut) {
  const auto places_for = [&](const TfToken& interpolation) {
    return interpolation == UsdGeomTokens->faceVarying ? &cut.corners
           : interpolation == UsdGeomTokens->uniform   ? &cut.faces
                                                       : nullptr;
  };
  mesh.GetFaceVertexCountsAttr().Set(cut.counts);
  mesh.GetFaceVertexIndicesAttr().Set(gathered(old.indices, cut.corners));
  for (const UsdGeomPrimvar& primvar : UsdGeomPrimvarsAPI(mesh).GetPrimvarsWithAuthoredValues()) {
    if (const std::vector<int>* places = places_for(primvar.GetInterpolation())) reindex(primvar, *places);
  }
  if (const std::vector<int>* places = places_for(mesh.GetNormalsInterpolation())) {
    change_values<VtVec3fArray>(mesh.GetNormalsAttr(),
                                [&](const VtVec3fArray& own, UsdTimeCode) { return gathered(own, *places); });
  }
  renumber_faces(mesh, cut.faces);
}

/// Corners at one point that have one value share an index, since renderers take any others for a seam.
template <class T>
void add_primvar(const UsdGeomMesh& mesh, const std::string& name, const SdfValueTypeName& type, const Faces& faces,
                 const CutFaces& cut, T NewUvs::Corner::*member) {
  VtArray<T> values;
  VtIntArray indices;
  std::unordered_map<std::pair<int, T>, int, TfHash> numbers;
  for (std::size_t i = 0; i < cut.mapped.size(); ++i) {
    const auto [entry, is_new] =
        numbers.try_emplace({faces.indices[cut.corners[i]], cut.mapped[i].*member}, values.size());
    if (is_new) values.push_back(cut.mapped[i].*member);
    indices.push_back(entry->second);
  }
  UsdGeomPrimvarsAPI(mesh).CreateIndexedPrimvar(TfToken(name), type, values, indices, UsdGeomTokens->faceVarying);
}

}  // namespace

NewUvs::NewUvs(const UsdPrim& mesh, const Json& item, UsdTimeCode time)
    : mesh_(mesh), time_(time), faces_(mesh_, time, Faces::level_in(item.at("shape"))) {
  if (faces_.shape() != item.at("shape").get<std::string>()) {
    refuse("the mesh %s has changed since the bake; run patina-preprocess again", mesh.GetPath().GetText());
  }
  std::vector<std::size_t> firsts;
  for (const Faces::Group& group : faces_.groups) {
    firsts.push_back(facets_.size());
    for (const Faces::Facet& facet : group.facets) facets_.push_back({facet, std::nullopt});
  }
  for (const Json& group : item.at("groups")) {
    const VtIntArray triangles = unpacked_numbers<VtIntArray>(group.at("triangles"));
    const auto corners = unpacked_numbers<std::vector<std::array<Corner, 3>>>(group.at("corners"));
    const std::size_t first = firsts.at(group.at("number"));
    for (std::size_t i = 0; i < triangles.size(); ++i) facets_.at(first + triangles[i]).corners = corners.at(i);
  }
  std::ranges::stable_sort(facets_, {}, [](const MappedFacet& mapped) { return mapped.facet.face; });
}

bool NewUvs::are_in(const TfToken& name) const {
  const UsdGeomPrimvar primvar = UsdGeomPrimvarsAPI(mesh_).GetPrimvar(name);
  const VtVec2fArray own = faces_.values_of<GfVec2f>(primvar, time_);
  if (own.empty() || !faces_.fits(primvar.GetInterpolation(), own.size())) return false;
  const TfToken interpolation = primvar.GetInterpolation();
  return std::ranges::all_of(facets_, [&](const MappedFacet& mapped) {
    for (int k = 0; k < 3 && mapped.corners; ++k) {
      if (!GfIsClose(own[faces_.place(interpolation, mapped.facet.face, mapped.facet.corners[k])],
                     (*mapped.corners)[k].uv, same_uv_distance))
        return false;
    }
    return true;
  });
}

int NewUvs::write(const TfToken& name, bool with_frame) const {
  const bool has_them = are_in(name);
  CutFaces cut;
  int cut_count = 0;
  auto next = facets_.begin();
  for (int face = 0, first = 0; face < std::ssize(faces_.counts); first += faces_.counts[face++]) {
    const auto end =
        std::find_if(next, facets_.end(), [&](const MappedFacet& mapped) { return mapped.facet.face != face; });
    const std::span pieces(std::exchange(next, end), end);
    std::vector<std::optional<Corner>> corners(faces_.counts[face]);
    Corner spare{};  // for a corner of no triangle that has an area
    bool has_seam = false;
    for (const auto& [facet, mapped] : pieces) {
      for (int k = 0; k < 3 && mapped; ++k) {
        std::optional<Corner>& corner = corners[facet.corners[k] - first];
        has_seam = has_seam || (corner && !GfIsClose(corner->uv, (*mapped)[k].uv, same_uv_distance));
        corner = spare = (*mapped)[k];
      }
    }
    cut_count += has_seam ? 1 : 0;
    const std::size_t count = has_seam ? pieces.size() : 1;
    for (std::size_t piece = 0; piece < count; ++piece) {
      cut.counts.push_back(has_seam ? 3 : faces_.counts[face]);
      cut.faces.push_back(face);
      for (int i = 0; i < cut.counts.cback(); ++i) {
        const int k = faces_.is_left_handed ? (3 - i) % 3 : i;
        cut.corners.push_back(has_seam ? pieces[piece].facet.corners[k] : first + i);
        cut.mapped.push_back(has_seam ? pieces[piece].corners.value_or(std::array{spare, spare, spare})[k]
                                      : corners[i].value_or(spare));
      }
    }
  }
  if (faces_.subdivision) tessellate(mesh_, *faces_.subdivision, time_);
  if (cut_count > 0) cut_faces(mesh_, faces_, cut);
  if (!has_them) add_primvar(mesh_, name, SdfValueTypeNames->TexCoord2fArray, faces_, cut, &Corner::uv);
  if (with_frame) {
    const SdfValueTypeName type = SdfValueTypeNames->Vector3fArray;
    add_primvar(mesh_, name.GetString() + "_tangent", type, faces_, cut, &Corner::tangent);
    add_primvar(mesh_, name.GetString() + "_bitangent", type, faces_, cut, &Corner::bitangent);
  }
  return cut_count;
}

}  // namespace patina
