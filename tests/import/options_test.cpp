#include <gmock/gmock.h>

#include "patina/scene/prepared.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string row_of_bricks(const std::vector<std::string>& names) {
  std::vector<Mesh> bricks;
  bricks.reserve(names.size());
  for (const std::string& name : names) bricks.push_back(bare_brick(name, V3f(2.0F * bricks.size(), 0, 0)));
  return to_obj(combined(bricks));
}

/// An occluder's is in brackets.
std::vector<std::string> part_names(const Imported& imported) {
  std::vector<std::string> names;
  for (const Part& part : imported.mesh.parts) names.push_back(part.occluder ? '(' + part.object + ')' : part.object);
  return names;
}

TEST(ModelSpace, TheSizeAndTheUpAxisAreToldAndCanBeCorrected) {
  const std::string brick = to_obj(bare_brick());
  EXPECT_THAT(import_bytes("a.obj", brick).said, testing::AllOf(HasSubstr("size 1 x 2 x 3 m"), HasSubstr("up is +Y")));

  ImportOptions options;
  options.up = UpAxis::z;
  options.model_height = Length{6};
  const Imported stood = import_bytes("a.obj", brick, options);
  EXPECT_EQ(V3d(1, 2, 3) * stood.mesh.source_to_model, V3d(2, 6, -4));
  EXPECT_NEAR(stood.volume(), 48, 1e-9);

  options.scale = 0.5;
  EXPECT_THROW(import_bytes("a.obj", brick, options), UsageError);
  options.model_height.reset();
  EXPECT_EQ(ageing_bounds(import_bytes("a.obj", brick, options).mesh).size(), V3f(0.5F, 1.5F, 1));
}

TEST(ModelSpace, AColladaFilesAxisAndUnitAreFollowed) {
  const Imported sail = import_bytes("a.dae", R"(<?xml version="1.0"?>
<COLLADA version="1.4.1"><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="a" count="9">0 0 0 2 0 0 0 0 8</float_array>
<technique_common><accessor source="#a" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node name="Sail"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>)");
  EXPECT_EQ(ageing_bounds(sail.mesh).max, V3f(1, 4, 0));
  EXPECT_THAT(part_names(sail), ElementsAre("Sail"));
}

TEST(ModelSpace, SurveyCoordinatesKeepTheirMillimetres) {
  const Imported far =
      import_bytes("a.obj", "v 500000.001 20 6000000\nv 500000.004 20 6000000\nv 500000.001 20.004 6000000\nf 1 2 3\n");
  EXPECT_NEAR(ageing_area(far.mesh), 6e-6, 1e-8);
  EXPECT_THAT(far.said, HasSubstr("recentred"));
  const V3d first = V3d(far.mesh.positions[0]) * far.mesh.source_to_model.inverse();
  EXPECT_TRUE(first.equalWithAbsError({500000.001, 20, 6000000}, 1e-6));
}

TEST(Parts, AreChosenByName) {
  const std::string street = row_of_bricks({"Tree", "House", "Hut", "Car"});
  ImportOptions options;
  options.include = {"h*"};
  options.exclude = {"Hut"};
  options.occlude_only = {"Tree"};
  EXPECT_THAT(part_names(import_bytes("a.obj", street, options)), ElementsAre("House", "(Tree)"));
  options.exclude = {"H*"};
  EXPECT_THAT(refusal("a.obj", street, options), HasSubstr("no part is left to age"));
  options.exclude = {"Hous"};
  EXPECT_THAT(refusal("a.obj", street, options), HasSubstr("did you mean 'House'"));
}

TEST(Parts, HullsAndCoarserLevelsAreSkippedUnlessNamed) {
  const std::string asset = row_of_bricks({"Rock_LOD1", "Rock_LOD0", "UCX_Rock_01", "Melody2", "Post_LOD2"});
  const Imported plain = import_bytes("a.obj", asset);
  EXPECT_THAT(part_names(plain), ElementsAre("Rock_LOD0", "Melody2", "Post_LOD2"));
  EXPECT_THAT(plain.said, testing::AllOf(HasSubstr("hulls: UCX_Rock_01"), HasSubstr("detail: Rock_LOD1")));
  ImportOptions options;
  options.include = {"Rock_LOD1"};
  EXPECT_THAT(part_names(import_bytes("a.obj", asset, options)), ElementsAre("Rock_LOD1"));
}

TEST(Parts, AHullIsNamedAfterItsMesh) {
  EXPECT_THAT(part_names(import_bytes("a.obj", row_of_bricks({"Grip", "USP_Slide", "USP_Grip_01"}))),
              ElementsAre("Grip", "USP_Slide"));
}

TEST(Parts, ObjectsOfOneNameStayApartAndKeepTheirFrames) {
  const auto nodes = R"([{"name": "Bolt"}, {"name": "Bolt", "translation": [3, 0, 0], "scale": [2, 2, 2],
                          "rotation": [0, 1, 0, 0]}])"_json;
  const Imported bolts = import_bytes("a.glb", instanced_glb(floor(1), nodes));
  EXPECT_THAT(part_names(bolts), ElementsAre("Bolt", "Bolt@2"));
  EXPECT_TRUE((V3d(1, 0, 0) * bolts.mesh.parts[1].placement).equalWithAbsError({2, 0, 0}, 1e-9));
  ImportOptions options;
  options.exclude = {"Bolt@2"};
  const Imported one = import_bytes("a.glb", instanced_glb(floor(1), nodes), options);
  EXPECT_THAT(part_names(one), ElementsAre("Bolt"));
  EXPECT_EQ(Scene(*one.mesh.scene).document["nodes"].size(), 1U);
}

TEST(ModelSpace, ADoubtedSizeGetsAWarningUnlessItWasGiven) {
  const std::string tower = to_obj(box(V3f(0), {1e4, 1e5, 1e4}));
  const Imported doubted = import_bytes("a.obj", tower);
  EXPECT_DOUBLE_EQ(decode_mesh(encode_mesh(doubted.mesh)).detail_scale, 2e-5);
  EXPECT_THAT(doubted.said, HasSubstr("a size of 100000 m is doubtful"));
  ImportOptions options;
  options.scale = 1;
  EXPECT_EQ(import_bytes("a.obj", tower, options).mesh.detail_scale, 1);
  EXPECT_EQ(import_bytes("a.glb", instanced_glb(box(V3f(0), {10, 100, 10}), "[{}]"_json)).mesh.detail_scale, 1);
}

TEST(Parts, SurroundingsAreInTheModelFilesSpace) {
  const Scratch folder;
  ImportOptions options;
  options.scale = 2;
  options.occluders = {folder.write("shed.obj", to_obj(bare_brick("Shed", {0, 10, 0})))};
  const Imported yard = import_bytes("a.obj", to_obj(bare_brick()), options);
  EXPECT_THAT(part_names(yard), ElementsAre("Brick", "(Shed)"));
  EXPECT_TRUE(yard.mesh.parts[1].surroundings);
  EXPECT_THAT(yard.mesh.positions, testing::Contains(V3f(2, 24, 6)));
  EXPECT_EQ(ageing_bounds(yard.mesh).max.y, 4);
}

TEST(UvSets, OneIsPickedByNumber) {
  const std::string glb = instanced_glb(floor(1), "[{}]"_json);
  ImportOptions options;
  options.uv_set = 1;
  EXPECT_THAT(import_bytes("a.glb", glb, options).mesh.source_uvs, testing::Contains(V2f(0.5F)));
  options.uv_set = 2;
  EXPECT_THAT(refusal("a.glb", glb, options), HasSubstr("there is no UV set 2"));
}

TEST(UvSets, TexturesStayOnTheirOwnWhenTheMapsTakeAnother) {
  const auto material = R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"_json;
  const auto images = R"({"textures": [{"source": 0}], "images": [{"uri": "data:image/png;base64,iVBORw0K"}]})"_json;
  ImportOptions options;
  options.uv_set = 1;
  const Mesh mesh = import_bytes("a.glb", instanced_glb(floor(1), "[{}]"_json, material, images), options).mesh;
  EXPECT_EQ(mesh.textures.at(0).bytes, "\x89PNG\r\n");
  EXPECT_THAT(mesh.source_uvs, testing::Contains(V2f(1)));
  EXPECT_THAT(mesh.map_uvs, testing::Contains(V2f(0.5F)));
}

}  // namespace
}  // namespace patina::test
