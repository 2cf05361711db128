#include <pxr/base/gf/matrix3f.h>
#include <pxr/usd/usd/primRange.h>
#include <pxr/usd/usdGeom/pointInstancer.h>
#include <pxr/usd/usdGeom/primvarsAPI.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include <map>

#include "faces.h"
#include "read_camera.h"
#include "read_material.h"
#include "skinning.h"
#include "stage.h"

namespace patina {
namespace {

constexpr std::size_t most_nodes = 1'000'000;
constexpr int deepest_node = 500;

/// The same for all instances.
SdfPath shared_path(const UsdPrim& prim) {
  return prim.IsInstanceProxy() ? prim.GetPrimInPrototype().GetPath() : prim.GetPath();
}

/// The values at each corner of the group's triangles. Null if there are none, or too few.
template <class T>
Json by_corner(const Faces& faces, const Faces::Group& group, const VtArray<T>& values, const TfToken& interpolation) {
  if (values.empty() || !faces.fits(interpolation, values.size())) return {};
  std::vector<T> spread;
  spread.reserve(3 * group.facets.size());
  for (const Faces::Facet& facet : group.facets) {
    for (const int corner : facet.corners) spread.push_back(values[faces.place(interpolation, facet.face, corner)]);
  }
  return packed_numbers(spread);
}

/// How often the stage's subdivision surfaces may be cut, so that together they stay near a million polygons.
int most_cuts(const UsdStageRefPtr& stage, UsdTimeCode time) {
  std::size_t polygons = 0;
  for (const UsdPrim& prim : stage->Traverse(UsdTraverseInstanceProxies(UsdPrimIsActive))) {
    if (const UsdGeomMesh mesh(prim); mesh && is_subdivision_surface(mesh)) polygons += 4 * mesh.GetFaceCount(time);
  }
  int cuts = 1;
  for (; cuts < 5 && 4 * polygons < 1'000'000; ++cuts) polygons *= 4;
  return cuts;
}

class SceneReader {
 public:
  explicit SceneReader(const UsdStageRefPtr& stage)
      : time_(first_time(stage)), most_cuts_(most_cuts(stage, time_)), reply_(describe_stage(stage)) {
    for (const UsdPrim& root : stage->GetPseudoRoot().GetChildren()) visit(root, {});
  }

  Json reply() && {
    for (const auto& [type, path] : left_out_) {
      reply_["warnings"].push_back(
          TfStringPrintf("its %s prims, such as %s, are left out; convert them to meshes", type.c_str(), path.c_str()));
    }
    if (has_subdivision_)
      reply_["notices"].push_back("subdivision surfaces age as the smooth shapes that they stand for");
    if (has_motion_) reply_["notices"].push_back("the stage is animated, and ages as it stands in its first frame");
    return std::move(reply_);
  }

 private:
  /// What a prim takes from those above it.
  struct Above {
    int parent = -1;
    int depth = 0;
    bool is_hidden = false;
    bool is_in_instancer = false;
  };

  Above add_node(const std::string& name, const GfMatrix4d& matrix, Above above) {
    Json& nodes = reply_["nodes"];
    if (nodes.size() >= most_nodes || ++above.depth > deepest_node) {
      refuse("with its instances it has over %zu prims, or they lie over %d deep", most_nodes, deepest_node);
    }
    nodes.push_back({{"name", name}, {"parent", above.parent}, {"matrix", matrix_json(matrix)}});
    above.parent = static_cast<int>(nodes.size()) - 1;
    return above;
  }

  void visit(const UsdPrim& prim, Above above) {
    const UsdGeomImageable imageable(prim);
    if (!imageable && prim.IsA<UsdTyped>()) return;
    GfMatrix4d matrix(1);
    if (const UsdGeomXformable movable(prim); movable) {
      bool resets = false;
      movable.GetLocalTransformation(&matrix, &resets, time_);
      if (resets && !above.is_in_instancer) above.parent = -1;
      has_motion_ = has_motion_ || (movable.TransformMightBeTimeVarying() && !prim.IsA<UsdGeomCamera>());
    }
    TfToken visibility;
    if (imageable) imageable.GetVisibilityAttr().Get(&visibility, time_);
    above.is_hidden = above.is_hidden || visibility == UsdGeomTokens->invisible;
    above = add_node(prim.GetName(), matrix, above);

    if (prim.IsA<UsdGeomPointInstancer>()) return visit_instances(UsdGeomPointInstancer(prim), above);
    if (prim.IsA<UsdGeomMesh>()) {
      const TfToken purpose = imageable.ComputePurpose();
      const bool is_hidden = above.is_hidden || purpose == UsdGeomTokens->proxy || purpose == UsdGeomTokens->guide;
      const int mesh = mesh_number(UsdGeomMesh(prim));
      reply_["nodes"].back().update({{"mesh", mesh}, {"path", prim.GetPath().GetString()}, {"is_hidden", is_hidden}});
    } else if (prim.IsA<UsdGeomCamera>()) {
      reply_["nodes"].back()["camera"] = lens_of(UsdGeomCamera(prim), time_);
    } else if (prim.IsA<UsdGeomGprim>() && !above.is_hidden) {
      left_out_.try_emplace(prim.GetTypeName(), prim.GetPath().GetString());
    }
    // An instancer's prototypes are often kept under an `over`, so that they are drawn nowhere else.
    const auto wanted = above.is_in_instancer ? UsdPrimIsActive && UsdPrimIsLoaded : UsdPrimDefaultPredicate;
    for (const UsdPrim& child : prim.GetFilteredChildren(UsdTraverseInstanceProxies(wanted))) visit(child, above);
  }

  void visit_instances(const UsdGeomPointInstancer& instancer, Above above) {
    SdfPathVector prototypes;
    VtIntArray choices;
    VtMatrix4dArray matrices;
    instancer.GetPrototypesRel().GetForwardedTargets(&prototypes);
    instancer.GetProtoIndicesAttr().Get(&choices, time_);
    if (choices.empty()) return;
    // Velocities would run back from the first sample.
    const double time = std::max(time_.GetValue(), first_key(instancer.GetPositionsAttr()).value_or(time_.GetValue()));
    if (!instancer.ComputeInstanceTransformsAtTime(&matrices, time, time, UsdGeomPointInstancer::ExcludeProtoXform,
                                                   UsdGeomPointInstancer::IgnoreMask)) {
      refuse("the arrays of the instancer %s don't fit each other; export it again", instancer.GetPath().GetText());
    }
    const std::vector<bool> is_shown = instancer.ComputeMaskAtTime(time_);
    above.is_in_instancer = true;
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      if (i < is_shown.size() && !is_shown[i]) continue;
      const SdfPath& path = prototypes.at(choices.AsConst()[i]);
      const UsdPrim prototype = instancer.GetPrim().GetStage()->GetPrimAtPath(path);
      if (!prototype)
        refuse("a reference is broken: the instancer %s has no prototype %s", instancer.GetPath().GetText(),
               path.GetText());
      visit(prototype, add_node("instance_" + std::to_string(i), matrices.AsConst()[i], above));
    }
  }

  /// -1 for none.
  int material_number(const UsdPrim& prim) {
    const UsdShadeMaterialBindingAPI bindings(prim);
    UsdRelationship binding;
    UsdShadeMaterial material = bindings.ComputeBoundMaterial(UsdShadeTokens->preview, &binding);
    if (!material && !binding) material = bindings.ComputeBoundMaterial(UsdShadeTokens->full, &binding);
    if (SdfPathVector targets; !material && binding && binding.GetTargets(&targets) && !targets.empty()) {
      reply_["warnings"].push_back("the material " + targets.back().GetString() +
                                   " is missing, so a plain colour stands in");
    }
    if (!material) return -1;
    const auto [entry, is_new] = materials_.try_emplace(shared_path(material.GetPrim()), materials_.size());
    if (is_new) reply_["materials"].push_back(read_material(material, time_, reply_["warnings"]));
    return entry->second;
  }

  template <class T>
  Json primvar_by_corner(const Faces& faces, const Faces::Group& group, const UsdGeomPrimvar& primvar) {
    if (!primvar || !primvar.HasAuthoredValue()) return {};
    Json values = by_corner(faces, group, faces.values_of<T>(primvar, time_), primvar.GetInterpolation());
    if (values.is_null())
      reply_["warnings"].push_back(primvar.GetAttr().GetPath().GetString() + " doesn't fit its mesh, and is left out");
    return values;
  }

  /// The material's sets, by its numbers, and then the mesh's others. The mesh's first stands in for one that it lacks.
  Json uv_sets(const Faces& faces, const Faces::Group& group, const std::vector<UsdGeomPrimvar>& own,
               const Json& names) {
    std::vector<UsdGeomPrimvar> ordered;
    for (std::size_t i = 0; i < names.size() && !own.empty(); ++i) {
      const auto named = names[i].is_number() ? own.begin() + std::min(names[i].get<std::ptrdiff_t>(), std::ssize(own))
                                              : std::ranges::find(own, TfToken(names[i].get<std::string>()),
                                                                  &UsdGeomPrimvar::GetPrimvarName);
      ordered.push_back(named != own.end() ? *named : own.front());
    }
    for (const UsdGeomPrimvar& primvar : own) {
      if (std::ranges::count(ordered, primvar.GetName(), &UsdGeomPrimvar::GetName) == 0) ordered.push_back(primvar);
    }
    Json sets = Json::array();
    for (const UsdGeomPrimvar& primvar : ordered) sets.push_back(primvar_by_corner<GfVec2f>(faces, group, primvar));
    return sets;
  }

  /// A mesh as it stands, with its normals by corner if it has any.
  struct Shape {
    VtVec3fArray points;
    VtVec3fArray normals{};
  };

  Shape shape_of(const UsdGeomMesh& mesh, const Faces& faces, const std::optional<Skinning::Pose>& pose) {
    if (faces.subdivision) {
      const VtVec3fArray points = pose ? faces.subdivision->refined(pose->points, UsdGeomTokens->vertex) : faces.points;
      return {points, faces.subdivision->normals(points)};
    }
    Shape shape{pose ? pose->points : faces.points};
    const UsdGeomPrimvar primvar = UsdGeomPrimvarsAPI(mesh).GetPrimvar(UsdGeomTokens->normals);
    VtVec3fArray normals = flattened<GfVec3f>(primvar, time_);
    const TfToken interpolation = normals.empty() ? mesh.GetNormalsInterpolation() : primvar.GetInterpolation();
    if (normals.empty()) mesh.GetNormalsAttr().Get(&normals, time_);
    if (normals.empty()) return shape;
    if (!faces.fits(interpolation, normals.size())) {
      reply_["warnings"].push_back("the normals of " + mesh.GetPath().GetString() + " don't fit it, and are left out");
      return shape;
    }
    for (int face = 0, corner = 0; face < std::ssize(faces.counts); ++face) {
      for (const int end = corner + faces.counts[face]; corner < end; ++corner) {
        const GfVec3f& normal = normals.AsConst()[faces.place(interpolation, face, corner)];
        shape.normals.push_back(pose ? normal * pose->turns[faces.indices[corner]] : normal);
      }
    }
    return shape;
  }

  Json read_group(const UsdGeomMesh& mesh, const Faces& faces, const Shape& shape, const Faces::Group& group,
                  int material) {
    const UsdGeomPrimvarsAPI primvars(mesh);
    const Json look = material < 0 ? Json{{"colours", "displayColor"}}
                                   : Json{{"colours", reply_["materials"][material].value("colours", "")},
                                          {"uv_names", reply_["materials"][material]["uv_names"]}};
    Json read{{"material", material},
              {"positions", by_corner(faces, group, shape.points, UsdGeomTokens->vertex)},
              {"normals", by_corner(faces, group, shape.normals, UsdGeomTokens->faceVarying)},
              {"uv_sets", uv_sets(faces, group, uv_primvars(mesh.GetPrim()), look.value("uv_names", Json::array()))}};
    if (const TfToken name(look["colours"].get<std::string>()); !name.IsEmpty()) {
      read["colours"] = primvar_by_corner<GfVec3f>(faces, group, primvars.FindPrimvarWithInheritance(name));
    }
    return read;
  }

  int mesh_number(const UsdGeomMesh& mesh) {
    std::vector<int> materials;
    for (const UsdGeomSubset& subset : UsdShadeMaterialBindingAPI(mesh.GetPrim()).GetMaterialBindSubsets())
      materials.push_back(material_number(subset.GetPrim()));
    materials.push_back(material_number(mesh.GetPrim()));
    const UsdGeomPrimvar colours = UsdGeomPrimvarsAPI(mesh).FindPrimvarWithInheritance(TfToken("displayColor"));
    const std::optional<Skinning::Pose> pose = skinning_.pose(mesh, time_);
    const auto [entry, is_new] = meshes_.try_emplace(
        {shared_path(mesh.GetPrim()), colours ? shared_path(colours.GetAttr().GetPrim()) : SdfPath(), materials,
         pose ? TfHash()(pose->points) : 0},
        meshes_.size());
    if (!is_new) return entry->second;

    Faces faces(mesh, time_, 0);
    const bool is_smooth = is_subdivision_surface(mesh) && !faces.indices.empty();
    if (const int level = is_smooth ? Subdivision::level_for(mesh, time_, most_cuts_) : 0; level > 0) {
      faces = Faces(mesh, time_, level);
      has_subdivision_ = true;
    }
    const Shape shape = shape_of(mesh, faces, pose);
    has_motion_ = has_motion_ || mesh.GetPointsAttr().ValueMightBeTimeVarying();
    Json groups = Json::array();
    for (std::size_t i = 0; i < faces.groups.size(); ++i) {
      groups.push_back(faces.groups[i].facets.empty() ? Json()
                                                      : read_group(mesh, faces, shape, faces.groups[i], materials[i]));
    }
    reply_["meshes"].push_back(
        {{"name", mesh.GetPrim().GetName().GetString()}, {"shape", faces.shape()}, {"groups", std::move(groups)}});
    return entry->second;
  }

  UsdTimeCode time_;
  int most_cuts_;
  Json reply_;
  Skinning skinning_;
  std::map<SdfPath, int> materials_;
  std::map<std::tuple<SdfPath, SdfPath, std::vector<int>, std::size_t>, int> meshes_;
  std::map<std::string, std::string> left_out_;  ///< a path for each type
  bool has_subdivision_ = false;
  bool has_motion_ = false;
};

}  // namespace

Json read_scene(const Json& request) {
  const UsdStageRefPtr stage = open_stage(request.at("file"));
  return SceneReader(stage).reply();
}

}  // namespace patina
