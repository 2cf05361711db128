// A file is written, imported, aged and exported, and the two scenes are compared.
#include <gmock/gmock.h>

#include "aged_shape.h"
#include "patina/scene/pose.h"
#include "support/classic_files.h"
#include "support/imported.h"

namespace patina::test {
namespace {

Mesh import_scene(const Scene& scene, const ImportOptions& options = {}) {
  return import_bytes("a.glb", scene.to_glb(), options).mesh;
}

Scene exported(AgedShape& shape) {
  shape.write("aged.glb");
  return Scene(shape.scratch.read("aged.glb"));
}

/// For each corner of each triangle.
std::vector<V4f> by_corner(const Scene& scene, const Json& primitive, const Json& accessor) {
  const std::vector<V4f> values = read_accessor(scene, accessor).as<V4f>();
  std::vector<V4f> corners;
  for (const Triangle& triangle : read_triangles(scene, primitive)) {
    for (const std::uint32_t vertex : triangle) corners.push_back(values[vertex]);
  }
  return corners;
}

/// A skinned ball that morphs and is animated, with a socket, a camera, a hull and a coarser level.
Scene rigged_scene() {
  const Mesh ball = sphere({0, 0, 0}, 1, 8);
  Scene scene = instanced_scene(ball, R"([{"name": "Ball_LOD0", "extras": {"mass": 3}, "children": [1]}])"_json,
                                R"({"name": "Paint", "extras": {"slot": 4}})"_json);
  scene.append("nodes", R"({"name": "Socket", "translation": [0, 1, 0], "scale": [-1, 2, 1], "camera": 0})"_json);
  scene.append("cameras", R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}})"_json);
  const int plain = scene.append("meshes", scene.document["meshes"][0]);
  for (const char* name : {"UCX_Ball", "Ball_LOD1"}) {
    scene.document["scenes"][0]["nodes"].push_back(scene.append("nodes", {{"name", name}, {"mesh", plain}}));
  }
  bind_to_joint(scene, 0, 1);
  first_primitive(scene)["targets"][0]["POSITION"] =
      add_accessor(scene, float_elements(ball.normals), AccessorUse::positions);
  const Json sampler{{"input", add_accessor(scene, float_elements(std::vector{0.0F, 1.0F}), AccessorUse::times)},
                     {"output", add_accessor(scene, float_elements(std::vector{V3f(0), V3f(7)}), AccessorUse::data)}};
  scene.append("animations", {{"samplers", Json::array({sampler})},
                              {"channels", R"([{"sampler": 0, "target": {"node": 1, "path": "translation"}}])"_json}});
  return scene;
}

TEST(ExportedScene, IsTheSourcesWhereNothingHasGrown) {
  const Scene source(rigged_scene().to_glb());
  AgedShape shape(import_scene(source), Unwrap::always);
  shape.coat("dust", evenly(0));
  Scene back = exported(shape);
  back.document["asset"].erase("extras");
  EXPECT_EQ(back.document, source.document);
  EXPECT_EQ(back.views, source.views);
}

TEST(ExportedScene, KeepsItsRigAndItsUvsThroughAnUnwrap) {
  Scene source = rigged_scene();
  AgedShape shape(import_scene(source), Unwrap::always);
  shape.coat("dust", evenly(5));
  Scene back = exported(shape);
  for (const char* array : {"nodes", "scenes", "cameras"}) EXPECT_EQ(back.document[array], source.document[array]);
  EXPECT_EQ(read_accessor(back, back.document["animations"][0]["samplers"][0]["output"]).as<V3f>()[1], V3f(7));
  EXPECT_EQ(back.document["skins"][0]["joints"], source.document["skins"][0]["joints"]);
  EXPECT_EQ(back.item("materials", back.document["meshes"][1]["primitives"][0]["material"]),
            source.document["materials"][0]);

  const Json& before = first_primitive(source);
  const Json& after = first_primitive(back);
  const auto kept_corners = [&](const Json& accessor) {
    // The faces at the poles have no area, and go in a primitive of their own.
    const std::vector<V4f> all = by_corner(source, before, accessor);
    std::vector<V4f> kept;
    for (const std::uint32_t origin : shape.mesh.triangle_origins) {
      kept.insert(kept.end(), all.begin() + origin / 2 * 3, all.begin() + origin / 2 * 3 + 3);
    }
    return kept;
  };
  for (const auto& [name, accessor] : before["attributes"].items()) {
    EXPECT_EQ(by_corner(back, after, after["attributes"].at(name)), kept_corners(accessor)) << name;
  }
  EXPECT_EQ(by_corner(back, after, after["targets"][0]["POSITION"]), kept_corners(before["targets"][0]["POSITION"]));
  std::size_t triangles = 0;
  for (const Json& primitive : back.document["meshes"][0]["primitives"]) triangles += triangle_count(back, primitive);
  EXPECT_EQ(triangles, triangle_count(source, before));
  const Json& material = back.item("materials", after["material"]);
  EXPECT_EQ(material["normalTexture"]["texCoord"], 2);
  EXPECT_EQ(material["extras"]["slot"], 4);
  EXPECT_TRUE(after["attributes"].contains("TANGENT"));
}

TEST(ExportedScene, KeepsTheSourcesTangentsAndWhatItDoesNotUnderstand) {
  Scene source = instanced_scene(wall(), R"([{"name": "Wall"}])"_json);
  first_primitive(source)["attributes"]["TANGENT"] =
      add_accessor(source, float_elements(std::vector(4, V4f(0.8F, 0.6F, 0, 1))));
  source.document["extensionsUsed"] = {"ACME_sound"};
  source.document["extensions"]["ACME_sound"]["bufferView"] = source.add_view("a bell");
  AgedShape shape(import_scene(source));
  shape.coat("dust", evenly(5));
  const Glb glb = shape.glb();
  EXPECT_THAT(glb.attribute<V4f>("Wall", "TANGENT"), testing::Each(V4f(0.8F, 0.6F, 0, 1)));
  EXPECT_FALSE(glb.primitive("Wall")["attributes"].contains("TEXCOORD_2"));
  EXPECT_EQ(glb.view(glb.json["extensions"]["ACME_sound"]["bufferView"]), "a bell");
}

TEST(ExportedScene, GivesAnInstanceItsOwnMeshUnlessTheyAreShared) {
  Scene source =
      instanced_scene(wall(), R"([{"name": "A"}, {"name": "B", "scale": [-1, 1, 1]}, {"name": "Row"}])"_json);
  source.document["nodes"][2]["extensions"][gpu_instancing]["attributes"]["TRANSLATION"] =
      add_accessor(source, float_elements(std::vector<V3f>{{2, 0, 0}, {4, 0, 0}}), AccessorUse::data);
  for (const Instances instances : {Instances::separate, Instances::shared}) {
    ImportOptions options;
    options.instances = instances;
    AgedShape shape(import_scene(source, options));
    for (std::size_t part = 0; part < 4; ++part) shape.set_base("copper", part);
    const Scene back = exported(shape);
    const bool is_shared = instances == Instances::shared;
    EXPECT_EQ(back.document["meshes"].size(), is_shared ? 1U : 4U);
    EXPECT_EQ(back.document["nodes"][2].contains("extensions"), is_shared);
    const Imported again = import_bytes("a.glb", back.to_glb());
    EXPECT_EQ(ageing_bounds(again.mesh), Imath::Box3f({-1, 0, 0}, {5, 1, 0}));
    for (std::size_t t = 0; t < 8; ++t) EXPECT_EQ(area_vector(again.mesh, t), V3d(0, 0, 0.5));
  }
}

TEST(ExportedScene, KeepsClearCoatAndTransmissionWhereNoLayerCoversThem) {
  const auto glass = R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.9},
      "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.25}}})"_json;
  AgedShape shape(import_scene(instanced_scene(wall(), R"([{"name": "Wall"}])"_json, glass)));
  shape.coat("brochantite", [](const V3f& p) { return p.x > 0.5F ? 200.0F : 0.0F; });
  const Glb glb = shape.glb();
  EXPECT_FALSE(glb.material("Wall").value("doubleSided", false));
  const Json& extensions = glb.material("Wall").at("extensions");
  EXPECT_EQ(extensions.at("KHR_materials_clearcoat").at("clearcoatRoughnessFactor"), 0.25);
  for (const Json& use : {extensions["KHR_materials_clearcoat"].at("clearcoatTexture"),
                          extensions.at("KHR_materials_transmission").at("transmissionTexture")}) {
    EXPECT_EQ(glb.sample(use, {0.25F, 0.5F}).x, 1);
    EXPECT_LT(glb.sample(use, {0.75F, 0.5F}).x, 0.05F);
  }
}

TEST(ExportedScene, DoesNotTintTwiceWithVertexColours) {
  Scene source = instanced_scene(wall(), R"([{"name": "Wall"}])"_json);
  first_primitive(source)["attributes"]["COLOR_0"] = add_accessor(source, float_elements(std::vector(4, V3f(1, 0, 0))));
  AgedShape shape(import_scene(source));
  shape.coat("dust", evenly(1e-4F));
  const Glb glb = shape.glb();
  EXPECT_LT(glb.sample_middle("Wall", glb.material("Wall")["pbrMetallicRoughness"]["baseColorTexture"]).y, 0.05F);
  EXPECT_THAT(glb.attribute<std::uint8_t>("Wall", "COLOR_0"), testing::Each(255));
  EXPECT_THAT(glb.attribute<V3f>("Wall", "COLOR_1"), testing::Each(V3f(1, 0, 0)));
}

TEST(ExportedScene, IsInMetresAtTheSizeThatTheFileDeclares) {
  for (const auto& [name, bytes, side] :
       {std::tuple{"a.fbx", panel_fbx(""), 1.0F}, std::tuple{"a.dae", panel_dae(), 2.54F}}) {
    ImportOptions options;
    options.scale = 3;
    AgedShape shape(import_bytes(name, bytes, options).mesh);
    shape.set_base("copper");
    EXPECT_NEAR(ageing_bounds(import_scene(exported(shape))).max.y, side, 1e-5) << name;
  }
}

TEST(ExportedScene, HasNoTextureWhoseImageIsMissing) {
  Scene source = instanced_scene(wall(), R"([{"name": "Wall"}])"_json, R"({"normalTexture": {"index": 0}})"_json);
  source.document.update(R"({"textures": [{"source": 0}], "images": [{"uri": "gone.png"}]})"_json);
  const Glb glb = AgedShape(import_scene(source)).glb();
  EXPECT_FALSE(glb.json.contains("images"));
  EXPECT_FALSE(glb.material("Wall").contains("normalTexture"));
}

}  // namespace
}  // namespace patina::test
