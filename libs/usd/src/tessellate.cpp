#include "tessellate.h"

#include <pxr/usd/usdGeom/primvarsAPI.h>
#include <pxr/usd/usdSkel/bindingAPI.h>
#include <pxr/usd/usdSkel/blendShape.h>

#include <numeric>

#include "faces.h"
#include "mesh_edits.h"
#include "write_parts.h"

namespace patina {
namespace {

/// Returns whether the primvar holds that type.
template <class T>
bool refine_primvar(const UsdGeomPrimvar& primvar, const Subdivision& polygons, UsdTimeCode first) {
  if (!primvar.GetTypeName().GetType().IsA<VtArray<T>>() || primvar.GetElementSize() != 1) return false;
  change_values<VtArray<T>>(primvar.GetAttr(), [&](const VtArray<T>& values, UsdTimeCode time) {
    VtIntArray numbers;
    primvar.GetIndices(&numbers, time.IsDefault() ? first : time);
    return polygons.refined(values, primvar.GetInterpolation(), numbers);
  });
  if (primvar.IsIndexed()) primvar.BlockIndices();
  return true;
}

/// What can't be mixed, such as a name, takes the value at its control face's first corner.
void refine_primvars(const UsdGeomMesh& mesh, const Subdivision& polygons, std::size_t point_count, UsdTimeCode time) {
  const Faces cage(mesh, time, 0);
  std::vector<int> firsts(cage.counts.size());
  std::exclusive_scan(cage.counts.begin(), cage.counts.end(), firsts.begin(), 0);
  std::vector<int> corners;
  std::vector<int> points(point_count);
  for (std::size_t face = 0; face < polygons.counts.size(); ++face)
    corners.insert(corners.end(), polygons.counts[face], firsts[polygons.control_faces[face]]);
  for (std::size_t i = 0; i < corners.size(); ++i) points[polygons.indices[i]] = cage.indices[corners[i]];

  for (const UsdGeomPrimvar& primvar : UsdGeomPrimvarsAPI(mesh).GetPrimvarsWithAuthoredValues()) {
    const TfToken kind = primvar.GetInterpolation();
    if (kind == UsdGeomTokens->constant || primvar.GetPrimvarName().GetString().starts_with("skel:")) continue;
    if (refine_primvar<float>(primvar, polygons, time) || refine_primvar<GfVec2f>(primvar, polygons, time) ||
        refine_primvar<GfVec3f>(primvar, polygons, time) || refine_primvar<GfVec4f>(primvar, polygons, time))
      continue;
    reindex(primvar, kind == UsdGeomTokens->uniform       ? polygons.control_faces
                     : kind == UsdGeomTokens->faceVarying ? corners
                                                          : points);
  }
}

/// Each point keeps its heaviest joints.
void refine_skin(const UsdSkelBindingAPI& skin, const Subdivision& polygons, UsdTimeCode time) {
  const UsdGeomPrimvar joint_primvar = skin.GetJointIndicesPrimvar();
  const UsdGeomPrimvar weight_primvar = skin.GetJointWeightsPrimvar();
  const VtIntArray joints = flattened<int>(joint_primvar, time);
  const VtFloatArray weights = flattened<float>(weight_primvar, time);
  if (joints.empty() || joints.size() != weights.size() || joint_primvar.GetInterpolation() == UsdGeomTokens->constant)
    return;
  const int width = joint_primvar.GetElementSize();
  std::vector<std::vector<std::pair<float, int>>> pulls;
  for (const int joint : std::set<int>(joints.begin(), joints.end())) {
    VtFloatArray own(joints.size() / width, 0.0F);
    for (std::size_t i = 0; i < own.size() * width; ++i) own[i / width] += joints[i] == joint ? weights[i] : 0;
    const VtFloatArray fine = polygons.refined(own, UsdGeomTokens->vertex);
    pulls.resize(fine.size());
    for (std::size_t i = 0; i < fine.size(); ++i) {
      if (fine[i] > 0) pulls[i].emplace_back(fine[i], joint);
    }
  }
  const int kept = std::max(width, 4);
  VtIntArray new_joints;
  VtFloatArray new_weights;
  for (auto& pull : pulls) {
    std::ranges::sort(pull, std::greater());
    pull.resize(kept);
    float sum = 0;
    for (const auto& [weight, joint] : pull) sum += weight;
    for (const auto& [weight, joint] : pull) {
      new_joints.push_back(joint);
      new_weights.push_back(sum > 0 ? weight / sum : 0);
    }
  }
  joint_primvar.Set(new_joints);
  weight_primvar.Set(new_weights);
  for (UsdGeomPrimvar primvar : {joint_primvar, weight_primvar}) {
    primvar.SetElementSize(kept);
    if (primvar.IsIndexed()) primvar.BlockIndices();
  }
}

/// Other meshes may share a blend shape, so this one gets copies.
void refine_blend_shapes(const UsdSkelBindingAPI& skin, const Subdivision& polygons, std::size_t control_points) {
  SdfPathVector targets;
  if (!skin.GetBlendShapeTargetsRel() || !skin.GetBlendShapeTargetsRel().GetTargets(&targets)) return;
  const UsdStagePtr stage = skin.GetPrim().GetStage();
  for (SdfPath& target : targets) {
    const UsdSkelBlendShape shape = UsdSkelBlendShape::Get(stage, target);
    if (!shape) continue;
    VtIntArray moved;
    shape.GetPointIndicesAttr().Get(&moved);
    const auto refined = [&](const UsdAttribute& attribute) {
      VtVec3fArray offsets;
      attribute.Get(&offsets);
      VtVec3fArray all = moved.empty() ? offsets : VtVec3fArray(control_points, GfVec3f(0));
      for (std::size_t i = 0; i < std::min(moved.size(), offsets.size()); ++i) {
        if (static_cast<std::size_t>(moved[i]) < all.size()) all[moved[i]] = offsets[i];
      }
      return polygons.refined(all, UsdGeomTokens->vertex);
    };
    target = free_path(skin.GetPrim(), target.GetName());
    const UsdSkelBlendShape copy = UsdSkelBlendShape::Define(stage, target);
    copy.CreateOffsetsAttr().Set(refined(shape.GetOffsetsAttr()));
    for (const UsdSkelInbetweenShape& between : shape.GetAuthoredInbetweens()) {
      const UsdSkelInbetweenShape made = copy.CreateInbetween(between.GetAttr().GetBaseName());
      made.SetOffsets(refined(between.GetAttr()));
      if (float weight = 0; between.GetWeight(&weight)) made.SetWeight(weight);
    }
  }
  skin.GetBlendShapeTargetsRel().SetTargets(targets);
}

}  // namespace

void tessellate(const UsdGeomMesh& mesh, const Subdivision& polygons, UsdTimeCode time) {
  VtVec3fArray points;
  mesh.GetPointsAttr().Get(&points, time);
  refine_primvars(mesh, polygons, polygons.refined(points, UsdGeomTokens->vertex).size(), time);
  refine_skin(UsdSkelBindingAPI(mesh), polygons, time);
  refine_blend_shapes(UsdSkelBindingAPI(mesh), polygons, points.size());
  for (const UsdAttribute& moving : {mesh.GetPointsAttr(), mesh.GetVelocitiesAttr(), mesh.GetAccelerationsAttr()}) {
    change_values<VtVec3fArray>(
        moving, [&](const VtVec3fArray& own, UsdTimeCode) { return polygons.refined(own, UsdGeomTokens->vertex); });
  }
  const UsdGeomPrimvar normals = UsdGeomPrimvarsAPI(mesh).CreateNonIndexedPrimvar(
      UsdGeomTokens->normals, SdfValueTypeNames->Normal3fArray, VtVec3fArray(), UsdGeomTokens->faceVarying);
  normals.GetAttr().Clear();
  for (const UsdTimeCode each : value_times(mesh.GetPointsAttr())) {
    if (mesh.GetPointsAttr().Get(&points, each) && !points.empty()) normals.Set(polygons.normals(points), each);
  }
  mesh.GetSubdivisionSchemeAttr().Set(UsdGeomTokens->none);
  mesh.GetFaceVertexCountsAttr().Set(polygons.counts);
  mesh.GetFaceVertexIndicesAttr().Set(polygons.indices);
  renumber_faces(mesh, polygons.control_faces);
}

}  // namespace patina
