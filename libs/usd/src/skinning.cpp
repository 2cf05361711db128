#include "skinning.h"

#include <pxr/base/gf/matrix3f.h>
#include <pxr/usd/usdSkel/bindingAPI.h>
#include <pxr/usd/usdSkel/blendShapeQuery.h>
#include <pxr/usd/usdSkel/root.h>
#include <pxr/usd/usdSkel/skeletonQuery.h>
#include <pxr/usd/usdSkel/skinningQuery.h>

namespace patina {
namespace {

bool blend_shapes(const UsdSkelSkinningQuery& skin, const UsdSkelAnimQuery& animation, UsdTimeCode time,
                  VtVec3fArray& points) {
  VtFloatArray all;
  if (!skin.HasBlendShapes() || !animation || !animation.ComputeBlendShapeWeights(&all, time)) return true;
  VtFloatArray own = all;
  if (skin.GetBlendShapeMapper() && !skin.GetBlendShapeMapper()->Remap(all, &own)) return false;
  const UsdSkelBlendShapeQuery shapes{UsdSkelBindingAPI(skin.GetPrim())};
  VtFloatArray weights;
  VtUIntArray targets;
  VtUIntArray inbetweens;
  return shapes.ComputeSubShapeWeights(own, &weights, &targets, &inbetweens) &&
         shapes.ComputeDeformedPoints(weights, targets, inbetweens, shapes.ComputeBlendShapePointIndices(),
                                      shapes.ComputeSubShapePointOffsets(), points);
}

}  // namespace

std::optional<Skinning::Pose> Skinning::pose(const UsdGeomMesh& mesh, UsdTimeCode time) {
  const UsdSkelRoot root = UsdSkelRoot::Find(mesh.GetPrim());
  const UsdSkelSkeleton skeleton = root ? UsdSkelBindingAPI(mesh).GetInheritedSkeleton() : UsdSkelSkeleton();
  if (!skeleton) return std::nullopt;
  if (roots_.insert(root.GetPath()).second) cache_.Populate(root, UsdTraverseInstanceProxies(UsdPrimIsActive));
  const UsdSkelSkinningQuery skin = cache_.GetSkinningQuery(mesh.GetPrim());
  const UsdSkelSkeletonQuery joints = cache_.GetSkelQuery(skeleton);
  if (!skin.HasJointInfluences() && !skin.HasBlendShapes()) return std::nullopt;

  const auto require = [&](bool fits) {
    if (!fits) refuse("the skin of %s doesn't fit its mesh or its skeleton; export it again", mesh.GetPath().GetText());
  };
  Pose pose;
  mesh.GetPointsAttr().Get(&pose.points, time);
  require(joints && blend_shapes(skin, joints.GetAnimQuery(), time, pose.points));
  pose.turns.assign(pose.points.size(), GfMatrix3f(1));
  if (!skin.HasJointInfluences()) return pose;

  VtMatrix4dArray matrices;
  require(joints.ComputeSkinningTransforms(&matrices, time));
  const GfMatrix4d to_mesh =
      skeleton.ComputeLocalToWorldTransform(time) * mesh.ComputeLocalToWorldTransform(time).GetInverse();
  const auto skinned = [&](const GfVec3f& shift) {
    VtVec3fArray points = pose.points;
    for (GfVec3f& point : points) point += shift;
    require(skin.ComputeSkinnedPoints(matrices, &points, time));
    for (GfVec3f& point : points) point = GfVec3f(to_mesh.Transform(GfVec3d(point)));
    return points;
  };
  // With its weights held, a point's skinning is affine, so a step along each axis gives its matrix.
  GfRange3f bounds;
  for (const GfVec3f& point : pose.points.AsConst()) bounds.UnionWith(point);
  const float step = bounds.GetSize().GetLength();
  const VtVec3fArray posed = skinned(GfVec3f(0));
  for (int axis = 0; axis < 3; ++axis) {
    const VtVec3fArray stepped = skinned(GfVec3f::Axis(axis) * step);
    for (std::size_t i = 0; i < posed.size(); ++i) pose.turns[i].SetRow(axis, (stepped[i] - posed[i]) / step);
  }
  for (GfMatrix3f& turn : pose.turns) turn = turn.GetInverse().GetTranspose();
  pose.points = posed;
  return pose;
}

}  // namespace patina
