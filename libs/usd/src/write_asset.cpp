#include <pxr/usd/usd/modelAPI.h>
#include <pxr/usd/usdGeom/camera.h>
#include <pxr/usd/usdGeom/mesh.h>
#include <pxr/usd/usdGeom/metrics.h>
#include <pxr/usd/usdGeom/primvarsAPI.h>
#include <pxr/usd/usdGeom/xform.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include <numeric>

#include "write_parts.h"

namespace patina {
namespace {

/// Triangles, whose corners each have one of the "points", and one of the "vertices" that hold all else.
void fill_mesh(const UsdGeomMesh& mesh, const Json& item, const std::vector<UsdShadeMaterial>& materials) {
  const VtVec3fArray points = unpacked_numbers<VtVec3fArray>(item.at("points"));
  const VtIntArray vertices = unpacked_numbers<VtIntArray>(item.at("vertices"));
  VtVec3fArray extent;
  UsdGeomMesh::ComputeExtent(points, &extent);
  mesh.CreatePointsAttr().Set(points);
  mesh.CreateExtentAttr().Set(extent);
  mesh.CreateFaceVertexCountsAttr().Set(VtIntArray(vertices.size() / 3, 3));
  mesh.CreateFaceVertexIndicesAttr().Set(unpacked_numbers<VtIntArray>(item.at("corners")));
  mesh.CreateSubdivisionSchemeAttr().Set(UsdGeomTokens->none);
  mesh.CreateDoubleSidedAttr().Set(item.at("is_double_sided").get<bool>());
  const auto add = [&]<class T>(const char* name, const SdfValueTypeName& type, const T&) {
    if (!item.contains(name)) return;
    UsdGeomPrimvarsAPI(mesh).CreateIndexedPrimvar(TfToken(name), type, unpacked_numbers<VtArray<T>>(item[name]),
                                                  vertices, UsdGeomTokens->faceVarying);
  };
  add("normals", SdfValueTypeNames->Normal3fArray, GfVec3f());
  add("st", SdfValueTypeNames->TexCoord2fArray, GfVec2f());
  add("st_source", SdfValueTypeNames->TexCoord2fArray, GfVec2f());
  add("displayColor", SdfValueTypeNames->Color3fArray, GfVec3f());

  UsdShadeMaterialBindingAPI bindings = UsdShadeMaterialBindingAPI::Apply(mesh.GetPrim());
  const Json& groups = item.at("groups");
  bindings.Bind(materials.at(groups.at(0).at("material")));
  if (groups.size() == 1) return;
  int first = 0;
  for (const Json& group : groups) {
    const UsdShadeMaterial& material = materials.at(group.at("material"));
    VtIntArray faces(group.at("count").get<std::size_t>());
    std::iota(faces.begin(), faces.end(), first);
    first += static_cast<int>(faces.size());
    const TfToken name = free_path(mesh.GetPrim(), material.GetPrim().GetName()).GetNameToken();
    UsdShadeMaterialBindingAPI::Apply(bindings.CreateMaterialBindSubset(name, faces).GetPrim()).Bind(material);
  }
  bindings.SetMaterialBindSubsetsFamilyType(UsdGeomTokens->partition);
}

/// From glTF's terms.
void fill_camera(const UsdGeomCamera& camera, const Json& item) {
  const bool is_parallel = item.at("type") == "orthographic";
  const Json& lens = item.at(is_parallel ? "orthographic" : "perspective");
  GfCamera made;
  if (is_parallel) {
    const float height = 2 * lens.at("ymag").get<float>();
    made.SetOrthographicFromAspectRatioAndSize(2 * lens.at("xmag").get<float>() / height, height,
                                               GfCamera::FOVVertical);
  } else {
    made.SetPerspectiveFromAspectRatioAndFieldOfView(lens.value("aspectRatio", 16.0F / 9),
                                                     static_cast<float>(GfRadiansToDegrees(lens.at("yfov"))),
                                                     GfCamera::FOVVertical);
  }
  camera.CreateProjectionAttr().Set(is_parallel ? UsdGeomTokens->orthographic : UsdGeomTokens->perspective);
  camera.CreateHorizontalApertureAttr().Set(made.GetHorizontalAperture());
  camera.CreateVerticalApertureAttr().Set(made.GetVerticalAperture());
  camera.CreateFocalLengthAttr().Set(made.GetFocalLength());
  camera.CreateClippingRangeAttr().Set(GfVec2f(lens.value("znear", 0.01F), lens.value("zfar", 1e6F)));
}

void add_asset_node(const UsdPrim& parent, const Json& node, const std::vector<UsdShadeMaterial>& materials) {
  const UsdStagePtr stage = parent.GetStage();
  const bool has_mesh = node.contains("mesh");
  const bool has_camera = node.contains("camera");
  // Meshes may not nest, so one with children goes beside them.
  const bool is_leaf = !node.contains("children") && has_mesh != has_camera;
  const std::string name = node.at("name");
  const UsdPrim prim = stage->DefinePrim(free_path(parent, name), TfToken(!is_leaf   ? "Xform"
                                                                          : has_mesh ? "Mesh"
                                                                                     : "Camera"));
  GfMatrix4d matrix;
  std::ranges::copy(node.at("matrix").get<std::array<double, 16>>(), matrix.data());
  if (matrix != GfMatrix4d(1)) UsdGeomXformable(prim).AddTransformOp().Set(matrix);
  const auto place = [&] { return is_leaf ? prim.GetPath() : free_path(prim, name); };
  if (has_mesh) fill_mesh(UsdGeomMesh::Define(stage, place()), node["mesh"], materials);
  if (has_camera) fill_camera(UsdGeomCamera::Define(stage, place()), node["camera"]);
  if (!node.contains("children")) return;
  for (const Json& child : node["children"]) add_asset_node(prim, child, materials);
}

}  // namespace

BoundMaterials write_asset(const UsdStageRefPtr& stage, const Json& request) {
  const Json& asset = request.at("asset");
  UsdGeomSetStageUpAxis(stage, asset.at("is_z_up") ? UsdGeomTokens->z : UsdGeomTokens->y);
  UsdGeomSetStageMetersPerUnit(stage, asset.at("metres_per_unit"));
  const UsdPrim root = UsdGeomXform::Define(stage, free_path(stage->GetPseudoRoot(), asset.at("name"))).GetPrim();
  UsdModelAPI(root).SetKind(TfToken("component"));
  stage->SetDefaultPrim(root);
  BoundMaterials bound{define_materials(root, request.at("materials"))};
  for (const Json& node : asset.at("nodes")) add_asset_node(root, node, bound.materials);
  return bound;
}

}  // namespace patina
