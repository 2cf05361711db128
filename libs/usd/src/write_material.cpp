#include <pxr/usd/usdGeom/scope.h>
#include <pxr/usd/usdShade/shader.h>

#include "write_parts.h"

namespace patina {
namespace {

template <class Vector>
VtValue vector_value(const Json& numbers) {
  return VtValue(Vector(numbers.get<std::array<float, Vector::dimension>>().data()));
}

VtValue typed_value(const Json& value, const SdfValueTypeName& type) {
  if (type == SdfValueTypeNames->Asset) return VtValue(SdfAssetPath(value.get<std::string>()));
  if (type == SdfValueTypeNames->Token) return VtValue(TfToken(value.get<std::string>()));
  if (type == SdfValueTypeNames->String) return VtValue(value.get<std::string>());
  if (type == SdfValueTypeNames->Int) return VtValue(value.get<int>());
  if (value.is_number()) return VtValue(value.get<float>());
  return value.size() == 3 ? vector_value<GfVec3f>(value) : vector_value<GfVec4f>(value);
}

/// An attribute has a "value", or "samples" by frame, or comes "from" a shader's output; or it names the UVs' primvar,
/// with a suffix.
void add_attribute(const UsdPrim& prim, const SdfPath& material, const Json& item, const TextureUvs& uvs) {
  if (item.contains("needs_frame") && !uvs.has_frame) return;
  const SdfValueTypeName type = SdfSchema::GetInstance().FindType(item.at("type").get<std::string>());
  const UsdAttribute attribute = prim.CreateAttribute(TfToken(item.at("name").get<std::string>()), type, false);
  if (item.contains("value")) attribute.Set(typed_value(item["value"], type));
  if (item.contains("names_uvs")) attribute.Set(uvs.name + item["names_uvs"].get<std::string>());
  if (item.contains("colour_space")) attribute.SetColorSpace(TfToken(item["colour_space"].get<std::string>()));
  for (const Json& sample : item.value("samples", Json::array()))
    attribute.Set(typed_value(sample.at(1), type), sample.at(0).get<double>());
  if (item.contains("from")) attribute.SetConnections({material.AppendPath(SdfPath(item["from"].get<std::string>()))});
}

}  // namespace

SdfPath free_path(const UsdPrim& parent, const std::string& name) {
  const bool starts_with_digit = !name.empty() && name[0] >= '0' && name[0] <= '9';
  const std::string stem =
      SdfPath::IsValidIdentifier(name) ? name : TfMakeValidIdentifier(starts_with_digit ? "_" + name : name);
  TfToken free(stem);
  for (int number = 2; parent.GetChild(free); ++number) free = TfToken(stem + "_" + std::to_string(number));
  return parent.GetPath().AppendChild(free);
}

std::vector<UsdShadeMaterial> define_materials(const UsdPrim& parent, const Json& materials) {
  const UsdPrim scope = UsdGeomScope::Define(parent.GetStage(), free_path(parent, "PatinaLooks")).GetPrim();
  std::vector<UsdShadeMaterial> defined;
  for (const Json& material : materials)
    defined.push_back(UsdShadeMaterial::Define(parent.GetStage(), free_path(scope, material.at("name"))));
  return defined;
}

void add_network(const UsdPrim& material, const Json& network, const TextureUvs& uvs) {
  for (const Json& item : network.at("shaders")) {
    if (item.contains("needs_frame") && !uvs.has_frame) continue;
    const UsdShadeShader shader = UsdShadeShader::Define(
        material.GetStage(), material.GetPath().AppendChild(TfToken(item.at("name").get<std::string>())));
    shader.SetShaderId(TfToken(item.at("id").get<std::string>()));
    for (const Json& attribute : item.at("attributes"))
      add_attribute(shader.GetPrim(), material.GetPath(), attribute, uvs);
  }
  for (const Json& terminal : network.at("terminals")) add_attribute(material, material.GetPath(), terminal, uvs);
  if (network.contains("schema")) material.AddAppliedSchema(TfToken(network["schema"].get<std::string>()));
}

}  // namespace patina
