#include "gltf_compression.h"

#include <draco/compression/decode.h>

#include "meshopt.h"
#include "patina/core/error.h"
#include "patina/scene/accessors.h"
#include "patina/scene/glb_format.h"
#include "patina/scene/gltf_file.h"

namespace patina {
namespace {

constexpr const char* draco_name = "KHR_draco_mesh_compression";

void erase_extension(Json& owner, const char* name) {
  owner["extensions"].erase(name);
  if (owner["extensions"].empty()) owner.erase("extensions");
}

/// In the number format that the accessor states, if Draco has it so, and otherwise as floats.
Elements draco_elements(const draco::Mesh& mesh, const draco::PointAttribute& attribute, Elements elements) {
  if (elements.components > 4) fail("its Draco data is damaged");
  if (attribute.data_type() == draco::DT_FLOAT32) elements = {ComponentType::float32, elements.components};
  const bool is_as_stored = attribute.byte_stride() == static_cast<std::int64_t>(elements.element_size());
  if (!is_as_stored || attribute.num_components() != elements.components)
    fail("its Draco data doesn't fit its accessors");
  elements.bytes.resize(mesh.num_points() * elements.element_size());
  for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
    attribute.GetMappedValue(i, &elements.bytes[i.value() * elements.element_size()]);
  }
  return elements;
}

/// Gives an accessor, which other primitives may share, the data of the one that was added last.
void refill_accessor(Scene& scene, const Json& index) {
  Json added = std::move(scene.document["accessors"].back());
  scene.document["accessors"].get_ref<Json::array_t&>().pop_back();
  Json& accessor = scene.item("accessors", index);
  for (const char* key : {"min", "max", "byteOffset", "normalized"}) accessor.erase(key);
  accessor.update(added);
}

void decode_draco_primitive(Scene& scene, Json& primitive) {
  const Json compressed = extension(primitive, draco_name);
  scene.item("bufferViews", compressed.at("bufferView"));
  const std::string& packed = scene.views[whole_number(compressed["bufferView"])];
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok() || decoded.value()->num_faces() == 0) fail("its Draco data is damaged");
  const draco::Mesh& mesh = *decoded.value();

  for (const auto& [name, id] : compressed.at("attributes").items()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(whole_number(id));
    if (attribute == nullptr) fail("its Draco data lacks an attribute");
    Json& index = primitive.at("attributes").at(name);
    const Json& accessor = scene.item("accessors", index);
    const bool is_filled = accessor.contains("bufferView");
    const int added = add_accessor(scene, draco_elements(mesh, *attribute, accessor_format(accessor)),
                                   name == "POSITION" ? AccessorUse::positions : AccessorUse::attribute);
    if (is_filled) index = added;
    if (!is_filled) refill_accessor(scene, index);
  }
  std::vector<Triangle> triangles(mesh.num_faces());
  for (draco::FaceIndex t(0); t < mesh.num_faces(); ++t) {
    for (int k = 0; k < 3; ++k) triangles[t.value()][k] = mesh.face(t)[k].value();
  }
  const bool has_vacancy =
      primitive.contains("indices") && !scene.item("accessors", primitive["indices"]).contains("bufferView");
  const int added = add_triangles(scene, triangles);
  if (has_vacancy) refill_accessor(scene, primitive["indices"]);
  if (!has_vacancy) primitive["indices"] = added;
  primitive.erase("mode");
  erase_extension(primitive, draco_name);
}

}  // namespace

void decompress_meshopt(Scene& scene) {
  for (const char* name : meshopt_extensions) {
    for (std::size_t i = 0; i < scene.views.size(); ++i) {
      Json& view = scene.document["bufferViews"][i];
      if (extension(view, name).is_null()) continue;
      scene.views[i] = meshopt_decoded(extension(view, name), scene.views[i]);
      erase_extension(view, name);
    }
    scene.forget_extension(name);
  }
}

void decompress_draco(Scene& scene) {
  for (std::size_t i = 0; i < member(scene.document, "meshes").size(); ++i) {
    for (Json& primitive : scene.document["meshes"][i].at("primitives")) {
      if (!extension(primitive, draco_name).is_null()) decode_draco_primitive(scene, primitive);
    }
  }
  scene.forget_extension(draco_name);
}

}  // namespace patina
