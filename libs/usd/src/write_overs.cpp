#include <pxr/base/arch/hash.h>
#include <pxr/usd/sdf/copyUtils.h>
#include <pxr/usd/sdf/primSpec.h>
#include <pxr/usd/usdGeom/primvarsAPI.h>
#include <pxr/usd/usdShade/materialBindingAPI.h>

#include "new_uvs.h"
#include "stage.h"
#include "write_parts.h"

namespace patina {
namespace {

/// The outermost instance that a prim is in, if any.
UsdPrim instance_above(UsdPrim prim) {
  if (!prim.IsInstanceProxy()) return {};
  while (prim.IsInstanceProxy()) prim = prim.GetParent();
  return prim;
}

/// Lists of instances that are alike now, and that are all to be changed alike.
std::vector<SdfPathVector> instances_aged_alike(const UsdStageRefPtr& stage, const Json& meshes) {
  std::map<SdfPath, std::string> changes;
  for (const Json& item : meshes) {
    const SdfPath path(item.at("path").get<std::string>());
    const UsdPrim mesh = stage->GetPrimAtPath(path);
    if (!mesh || !mesh.IsA<UsdGeomMesh>())
      refuse("it no longer has the mesh %s; run patina-preprocess again", path.GetText());
    const UsdPrim instance = instance_above(mesh);
    if (!instance) continue;
    const std::vector<std::uint8_t> bytes = Json::to_cbor(item.at("groups"));
    changes[instance.GetPath()] +=
        path.ReplacePrefix(instance.GetPath(), instance.GetPrototype().GetPath()).GetString() + ' ' +
        std::to_string(ArchHash64(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
  }
  std::map<std::string, std::size_t> numbers;
  std::vector<SdfPathVector> lists;
  for (const auto& [instance, change] : changes) {
    const auto [entry, is_new] = numbers.try_emplace(change, lists.size());
    (is_new ? lists.emplace_back() : lists[entry->second]).push_back(instance);
  }
  std::erase_if(lists, [](const SdfPathVector& list) { return list.size() < 2; });
  return lists;
}

/// Nothing can be said of a prim within an instance, but instances can inherit it from a class.
void share_through_class(const UsdStageRefPtr& stage, const SdfPathVector& instances) {
  const SdfLayerHandle layer = stage->GetRootLayer();
  const SdfPath shared = free_path(stage->GetPseudoRoot(), "PatinaShared");
  const SdfChangeBlock together;
  SdfCreatePrimInLayer(layer, shared)->SetSpecifier(SdfSpecifierClass);
  for (const SdfPrimSpecHandle& child : layer->GetPrimAtPath(instances.front())->GetNameChildren().values()) {
    SdfCopySpec(layer, child->GetPath(), layer, shared.AppendChild(child->GetNameToken()));
  }
  for (const SdfPath& path : instances) {
    const SdfPrimSpecHandle instance = layer->GetPrimAtPath(path);
    instance->SetNameChildren({});
    instance->ClearInstanceable();
    instance->GetInheritPathList().Prepend(shared);
  }
}

/// The source may have bindings for one purpose, by collection or from above, which are all stronger than a plain one.
void bind_for_all_purposes(const UsdPrim& prim, const UsdShadeMaterial& material, Json& reply) {
  const UsdShadeMaterialBindingAPI bindings = UsdShadeMaterialBindingAPI::Apply(prim);
  for (const TfToken& purpose : {UsdShadeTokens->allPurpose, UsdShadeTokens->preview, UsdShadeTokens->full}) {
    UsdRelationship winner;
    const auto is_bound = [&] {
      return bindings.ComputeBoundMaterial(purpose, &winner).GetPrim() == material.GetPrim();
    };
    if (!is_bound()) bindings.Bind(material, UsdShadeTokens->fallbackStrength, purpose);
    for (int tries = 0; !is_bound() && winner && tries < 64; ++tries) {
      if (winner.GetPrim() == prim) {
        winner.SetTargets({});
      } else {
        UsdShadeMaterialBindingAPI::SetMaterialBindingStrength(winner, UsdShadeTokens->weakerThanDescendants);
        reply["notices"].push_back(winner.GetPath().GetString() + " is no longer stronger than the bindings below it");
      }
    }
  }
}

/// A set that all the meshes have already, or else one that none has, which this adds.
TextureUvs provide_uvs(const std::vector<NewUvs>& meshes, Json& reply) {
  if (meshes.empty()) return {};
  const auto prim_of = [](const NewUvs& mesh) { return mesh.faces().groups.back().prim; };
  TfToken name;
  for (const UsdGeomPrimvar& own : uv_primvars(prim_of(meshes.front()))) {
    const auto has_them = [&](const NewUvs& mesh) { return mesh.are_in(own.GetPrimvarName()); };
    if (name.IsEmpty() && std::ranges::all_of(meshes, has_them)) name = own.GetPrimvarName();
  }
  const bool is_new = name.IsEmpty();
  if (is_new) {
    name = TfToken("st_patina");
    const auto is_taken = [&](const NewUvs& mesh) { return UsdGeomPrimvarsAPI(prim_of(mesh)).HasPrimvar(name); };
    for (int number = 2; std::ranges::any_of(meshes, is_taken); ++number)
      name = TfToken("st_patina" + std::to_string(number));
    reply["notices"].push_back("the textures lie on new UVs, which the layer adds as primvars:" + name.GetString());
  }
  const bool has_frame = std::ranges::any_of(meshes, [&](const NewUvs& mesh) {
    const std::vector<UsdGeomPrimvar> own = uv_primvars(prim_of(mesh));
    return !own.empty() && own.front().GetPrimvarName() != name;
  });
  if (!is_new && !has_frame) return {name};
  int cut = 0;
  for (const NewUvs& mesh : meshes) {
    cut += mesh.write(name, has_frame);
    if (mesh.faces().subdivision)
      reply["notices"].push_back("subdivision surfaces become polygons of the same shape, which can hold those UVs");
  }
  if (cut > 0)
    reply["warnings"].push_back(std::to_string(cut) +
                                " faces are cut into triangles, since seams of the new UVs run through them; give the "
                                "asset UVs that don't overlap to keep them");
  return {name, has_frame};
}

}  // namespace

BoundMaterials write_overs(const UsdStageRefPtr& stage, const Json& request, Json& reply) {
  const Json& items = request.at("meshes");
  const std::vector<SdfPathVector> alike = instances_aged_alike(stage, items);
  const auto prim_of = [&](const Json& item) {
    return stage->GetPrimAtPath(SdfPath(item.at("path").get<std::string>()));
  };
  for (const Json& item : items) {
    while (const UsdPrim instance = instance_above(prim_of(item))) instance.SetInstanceable(false);
  }
  // Under the default prim, so that they come along when the asset is referenced.
  const UsdPrim root = stage->GetDefaultPrim();
  BoundMaterials bound{
      define_materials(root && !root.IsInstance() ? root : stage->GetPseudoRoot(), request.at("materials"))};

  std::vector<NewUvs> meshes;
  const UsdTimeCode time = first_time(stage);
  for (const Json& item : items) meshes.emplace_back(prim_of(item), item, time);
  bound.uvs = provide_uvs(meshes, reply);
  std::vector<std::pair<SdfPath, UsdShadeMaterial>> bindings;
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    for (const Json& group : items[i].at("groups")) {
      bindings.emplace_back(meshes[i].faces().groups.at(group.at("number")).prim.GetPath(),
                            bound.materials.at(group.at("material")));
    }
  }
  for (const auto& [path, material] : bindings) bind_for_all_purposes(stage->GetPrimAtPath(path), material, reply);
  for (const SdfPathVector& instances : alike) share_through_class(stage, instances);
  return bound;
}

}  // namespace patina
