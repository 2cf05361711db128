#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include "patina/core/random.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

/// A metre square that faces +Z.
Scene panel_scene() {
  return instanced_scene(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), R"([{"name": "Panel"}])"_json);
}

Mesh imported(const Scene& scene) {
  return import_bytes("a.glb", scene.to_glb()).mesh;
}

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

TEST(Gltf, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
  Scene scene = panel_scene();
  scene.document["nodes"][0]["scale"] = {0.01, 0.01, 0.01};
  const int joint = scene.append("nodes", {{"translation", {0, 5, 0}}});
  bind_to_joint(scene, 0, joint, Imath::M44f().setTranslation(V3f(0, -3, 0)));
  EXPECT_EQ(ageing_bounds(imported(scene)), Imath::Box3f({0, 2, 0}, {1, 3, 0}));
}

TEST(Gltf, MorphsHaveTheirDefaultWeightsAndMayBeSparse) {
  Scene scene = panel_scene();
  const Json sparse{{"count", 2},
                    {"indices", {{"bufferView", scene.add_view("\2\3")}, {"componentType", 5121}}},
                    {"values", {{"bufferView", scene.add_view(bytes_of(std::vector(2, V3f(0, 2, 0))))}}}};
  first_primitive(scene)["targets"][0]["POSITION"] =
      scene.append("accessors", {{"componentType", 5126}, {"count", 4}, {"type", "VEC3"}, {"sparse", sparse}});
  scene.document["meshes"][0]["weights"] = {0.5};
  EXPECT_DOUBLE_EQ(ageing_area(imported(scene)), 2);
  scene.document["nodes"][0]["weights"] = {1};
  EXPECT_DOUBLE_EQ(ageing_area(imported(scene)), 3);
}

TEST(Gltf, GpuInstancesAreEachAPart) {
  Scene scene = panel_scene();
  scene.document["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
      add_accessor(scene, float_elements(std::vector<V3f>{{0, 0, 0}, {2, 0, 0}, {4, 0, 0}}), AccessorUse::data);
  const Mesh mesh = imported(scene);
  EXPECT_EQ(ageing_bounds(mesh).size().x, 5);
  EXPECT_EQ(mesh.parts.at(2).object, "Panel@3");
}

TEST(Gltf, AHiddenNodeAndItsChildrenDoNotAge) {
  Scene scene = panel_scene();
  const int child = scene.append("nodes", {{"mesh", 0}});
  scene.document["scenes"][0]["nodes"].push_back(
      scene.append("nodes", {{"children", {child}}, {"extensions", {{"KHR_node_visibility", {{"visible", false}}}}}}));
  const Mesh mesh = imported(scene);
  EXPECT_EQ(mesh.parts.size(), 1U);
  EXPECT_EQ(Scene(*mesh.scene).document["nodes"][child]["mesh"], 0);
}

TEST(Gltf, QuantisedAttributesAndStripsAreRead) {
  Scene scene = panel_scene();
  Json& primitive = first_primitive(scene);
  primitive.erase("indices");
  primitive["mode"] = 5;
  primitive["attributes"]["POSITION"] = add_accessor(
      scene, {ComponentType::int16, 3, false, bytes_of<std::int16_t>({-2, 0, 0, 2, 0, 0, -2, 3, 0, 2, 3, 0})},
      AccessorUse::positions);
  primitive["attributes"]["TEXCOORD_0"] =
      add_accessor(scene, {ComponentType::uint8, 2, true, bytes_of<std::uint8_t>({0, 255, 255, 255, 0, 0, 255, 0})});
  primitive["attributes"]["COLOR_0"] = add_accessor(scene, float_elements(std::vector(4, V3f(0.5F))));
  primitive.erase("material");
  const Mesh mesh = imported(scene);
  for (const std::size_t t : {0, 1}) EXPECT_EQ(area_vector(mesh, t), V3d(0, 0, 6));
  EXPECT_THAT(mesh.source_uvs, testing::UnorderedElementsAre(V2f(0), V2f(1, 0), V2f(0, 1), V2f(1)));
  EXPECT_EQ(mesh.colours[0] * mesh.materials[mesh.parts[0].material].base_colour, V4f(0.5F, 0.5F, 0.5F, 1));
}

TEST(Gltf, MeshoptViewsAreDecoded) {
  Scene scene = panel_scene();
  const Mesh plain = imported(scene);
  const int view = scene.item("accessors", first_primitive(scene)["attributes"]["POSITION"])["bufferView"];
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, 12));
  meshopt_encodeVertexVersion(0);
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), scene.views[view].data(), 4, 12));
  scene.views[view] = bytes_of(packed);
  Json format = Scene(scene.to_glb()).document["bufferViews"][view];
  format.update({{"count", 4}, {"byteStride", 12}, {"mode", "ATTRIBUTES"}});
  scene.document["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = format;
  scene.document["extensionsRequired"] = {"EXT_meshopt_compression"};
  EXPECT_EQ(imported(scene).positions, plain.positions);
  scene.views[view][0] = 0;
  EXPECT_THAT(refusal("a.glb", scene.to_glb()), HasSubstr("meshopt data is damaged"));
}

TEST(Gltf, DracoPrimitivesAreDecoded) {
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  const std::array<V3f, 3> corners{{{0, 0, 0}, {2, 0, 0}, {0, 3, 0}}};
  builder.SetAttributeValuesForFace(id, draco::FaceIndex(0), &corners[0], &corners[1], &corners[2]);
  draco::EncoderBuffer packed;
  ASSERT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &packed).ok());
  Scene scene = panel_scene();
  first_primitive(scene) = {
      {"attributes",
       {{"POSITION", scene.append("accessors", {{"componentType", 5126}, {"count", 3}, {"type", "VEC3"}})}}}};
  first_primitive(scene)["extensions"]["KHR_draco_mesh_compression"] = {
      {"bufferView", scene.add_view({packed.data(), packed.size()})}, {"attributes", {{"POSITION", 0}}}};
  EXPECT_DOUBLE_EQ(ageing_area(imported(scene)), 3);
}

TEST(Gltf, ARequiredExtensionThatIsNotReadIsRefusedByName) {
  for (const std::string name : {"KHR_texture_basisu", "ACME_displacement"}) {
    Scene scene = panel_scene();
    scene.document["extensionsRequired"] = {"KHR_mesh_quantization", name};
    EXPECT_THAT(refusal("a.glb", scene.to_glb()), HasSubstr("a.glb: it needs " + name));
  }
}

TEST(Gltf, AnyValueMayBeDamagedAndGetsOneLine) {
  Journal journal;
  const Json whole = Json::parse(Scratch().must("cat '" + source_path("tests/fuzz/every_feature.gltf").string() + "'"));
  EXPECT_EQ(refusal("a.gltf", whole.dump()), "no error");
  const Json wrong = R"([-1, 1, 7, 4000000000, 0.5, "x", null, [], {}])"_json;
  const Json leaves = whole.flatten();
  const Scratch scratch;
  std::uint32_t key = 0;
  for (const auto& [path, value] : leaves.items()) {
    for (const Json::json_pointer& place : {Json::json_pointer(path), Json::json_pointer(path).parent_pointer()}) {
      Json damaged = whole;
      damaged[place] = wrong[random_bits(1, ++key) % wrong.size()];
      const std::filesystem::path file = scratch.write("a.gltf", damaged.dump());
      const std::string message = error_of([&] { import_mesh(file, {}, journal); });
      EXPECT_TRUE(message == "no error" ||
                  (message.starts_with(file.string()) && message.find('\n') == std::string::npos))
          << message;
    }
  }
  EXPECT_THAT(refusal("a.gltf", std::string(100'000, '[')), HasSubstr("nested"));
}

}  // namespace
}  // namespace patina::test
