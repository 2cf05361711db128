#include "read_camera.h"

#include <pxr/usd/usd/primRange.h>

#include <set>

#include "stage.h"

namespace patina {
namespace {

constexpr double most_camera_frames = 100'000;

/// Those of its keys, its focus's and its parents', and each quarter of a frame between, since a key may turn it many
/// times.
std::set<double> camera_times(const UsdPrim& camera) {
  std::vector<double> focus_keys;
  UsdGeomCamera(camera).GetFocusDistanceAttr().GetTimeSamples(&focus_keys);
  std::set<double> times(focus_keys.begin(), focus_keys.end());
  for (UsdPrim prim = camera; prim; prim = prim.GetParent()) {
    std::vector<double> keys;
    if (const UsdGeomXformable movable(prim); movable) movable.GetTimeSamples(&keys);
    times.insert(keys.begin(), keys.end());
  }
  if (times.empty()) return {0};
  const double first = std::ceil(*times.begin());
  const double span = *times.rbegin() - first;
  if (!(span <= most_camera_frames)) refuse("its camera moves for over %.0f frames", most_camera_frames);
  for (int quarter = 0; quarter < 4 * span; ++quarter) times.insert(first + quarter / 4.0);
  return times;
}

}  // namespace

Json lens_of(const UsdGeomCamera& prim, UsdTimeCode time) {
  const GfCamera camera = prim.GetCamera(time);
  const GfRange1f range = camera.GetClippingRange();
  if (camera.GetProjection() == GfCamera::Orthographic) {
    const double half = GfCamera::APERTURE_UNIT / 2;
    return {{"type", "orthographic"},
            {"orthographic",
             {{"xmag", half * camera.GetHorizontalAperture()},
              {"ymag", half * camera.GetVerticalAperture()},
              {"znear", range.GetMin()},
              {"zfar", range.GetMax()}}}};
  }
  return {{"type", "perspective"},
          {"perspective",
           {{"yfov", GfDegreesToRadians(camera.GetFieldOfView(GfCamera::FOVVertical))},
            {"aspectRatio", camera.GetAspectRatio()},
            {"znear", range.GetMin()},
            {"zfar", range.GetMax()}}}};
}

Json read_camera(const Json& request) {
  const UsdStageRefPtr stage = open_stage(request.at("file"));
  const std::string name = request.at("name");
  Json reply = describe_stage(stage);
  reply["known"] = Json::array();
  for (const UsdPrim& prim : stage->Traverse(UsdTraverseInstanceProxies())) {
    const UsdGeomCamera camera(prim);
    if (!camera) continue;
    reply["known"].push_back(prim.GetName().GetString());
    // Programs put a camera under a transform that has the name which the user knows.
    if (!name.empty() && prim.GetName() != name && prim.GetParent().GetName() != name &&
        prim.GetPath().GetString() != name)
      continue;
    reply["lens"] = lens_of(camera, first_time(stage));
    for (const double time : camera_times(prim)) {
      reply["seconds"].push_back(time / stage->GetTimeCodesPerSecond());
      reply["matrices"].push_back(matrix_json(camera.ComputeLocalToWorldTransform(time)));
      const GfCamera then = camera.GetCamera(time);
      reply["focus_distances"].push_back(then.GetFocusDistance());
      if (lens_of(camera, time) != reply["lens"] || then.GetHorizontalApertureOffset() != 0 ||
          then.GetVerticalApertureOffset() != 0) {
        reply["warnings"] = {"the camera " + prim.GetPath().GetString() +
                             " zooms or shifts its lens, which is left out"};
      }
    }
    break;
  }
  return reply;
}

}  // namespace patina
