// What other programs write, and a plain reading gets wrong.
#include <gmock/gmock.h>

#include "patina/picture/image_files.h"
#include "patina/scene/gltf_file.h"
#include "support/classic_files.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string with(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::vector<std::string> objects_of(const Mesh& mesh) {
  std::vector<std::string> names;
  names.reserve(mesh.parts.size());
  for (const Part& part : mesh.parts) names.push_back(part.object);
  return names;
}

V3f size_of(const Imported& imported) {
  return ageing_bounds(imported.mesh).size();
}

const std::string panel_corners = "0 0 0 100 0 0 100 100 0 0 100 0";

std::string dae_in_metres(const std::string& nodes = "", const std::string& libraries = "") {
  return with(panel_dae(nodes, libraries), "0.0254", "1");
}

std::string text_stl(const std::string& name, const std::string& a, const std::string& b, const std::string& c) {
  return fmt::format(
      "solid {0}\nfacet normal 0 0 1\nouter loop\nvertex {1}\nvertex {2}\nvertex {3}\nendloop\nendfacet\nendsolid "
      "{0}\n",
      name, a, b, c);
}

TEST(AwkwardFiles, SurveyCoordinatesKeepTheirDigitsOrAreRefused) {
  const std::string a = "512345.678 5412345.678 130";
  const std::string b = "512346.978 5412345.678 130";
  const std::string c = "512346.978 5412346.378 130";
  const Imported dae = import_bytes("a.dae", with(dae_in_metres(), panel_corners, a + " " + b + " " + c + " " + a));
  EXPECT_THAT(objects_of(dae.mesh), ElementsAre("Panel"));
  for (const Imported& imported : {dae, import_bytes("a.stl", text_stl("a", a, b, c))}) {
    EXPECT_TRUE(size_of(imported).equalWithAbsError({1.3F, 0.7F, 0}, 1e-5F)) << size_of(imported);
    EXPECT_NEAR((V3d(ageing_bounds(imported.mesh).min) * imported.mesh.source_to_model.inverse()).y, 5412345.678, 1e-4);
  }
  const std::string placed = with(dae_in_metres(R"(<node name="Next"><matrix>1 0 0 0 0 1 0 5412345.8 0 0 1 0 0 0 0 1
      </matrix><instance_geometry url="#g"/></node>)"),
                                  R"("Panel">)", R"("Panel"><translate>0 5412345.7 0</translate>)");
  EXPECT_NEAR(size_of(import_bytes("a.dae", placed)).y, 100.1, 1e-4);
  EXPECT_THAT(refusal("a.fbx", with(panel_fbx(""), "0,0,0,100,0,0,100,100,0,0,100,0",
                                    "0,5e8,0,100,5e8,0,100,500000070,0,0,500000070,0")),
              HasSubstr("survey coordinates"));
}

TEST(AwkwardFiles, NamesKeepTheirSpaces) {
  EXPECT_THAT(
      objects_of(
          import_bytes("a.obj", to_obj(combined({floor(1, 0, "Front Door"), floor(1, 1, "Front Wall #2")}))).mesh),
      ElementsAre("Front Door", "Front Wall #2"));
  const std::string stl =
      text_stl("Front Door", "0 0 0", "1 0 0", "0 1 0") + text_stl("Front Wall", "0 0 1", "1 0 1", "0 1 1");
  EXPECT_THAT(objects_of(import_bytes("a.stl", stl).mesh), ElementsAre("Front Door", "Front Wall"));
}

TEST(AwkwardFiles, APolygonKeepsItsHoles) {
  // A wall of 9 by 3, with a window and two triangles that are wound each way.
  std::string dae = with(dae_in_metres(), panel_corners,
                         "0 0 0 9 0 0 9 3 0 0 3 0  1 1 0 1 2 0 3 2 0 3 1 0  4 1 0 5 1 0 4 2 0  6 1 0 6 2 0 8 1 0");
  dae = with(with(dae, R"(count="12")", R"(count="42")"), R"(count="4")", R"(count="14")");
  dae = with(with(dae, R"(<triangles count="2")", R"(<polygons count="1")"), "<p>0 1 2 0 2 3</p></triangles>",
             "<ph><p>0 1 2 3</p><h>8 9 10</h><h>4 5 6 7</h><h>11 12 13</h></ph></polygons>");
  EXPECT_NEAR(ageing_area(import_bytes("a.dae", dae).mesh), 27 - 2 - 0.5 - 1, 1e-5);
}

TEST(AwkwardFiles, AFileWithNoUnitIsInMillimetresWhereOnlyTheyAreBelieved) {
  const Imported door = import_bytes("a.obj", to_obj(floor(1800)));
  EXPECT_FLOAT_EQ(size_of(door).x, 1.8F);
  EXPECT_EQ(door.mesh.detail_scale, 1);
  const Imported either = import_bytes("a.obj", to_obj(floor(50)));
  EXPECT_FLOAT_EQ(size_of(either).x, 50);
  EXPECT_THAT(either.said, HasSubstr("--scale 0.001"));
  EXPECT_THAT(import_bytes("a.obj", to_obj(floor(5))).said, Not(HasSubstr("millimetres")));
  ImportOptions metres;
  metres.scale = 1;
  EXPECT_FLOAT_EQ(size_of(import_bytes("a.obj", to_obj(floor(1800)), metres)).x, 1800);
}

TEST(AwkwardFiles, AnFbxStandsAtItsDefaultMorphWeights) {
  const std::string objects = R"(Geometry: 4, "Geometry::Tall", "Shape" {
Indexes: *2 {
a: 2,3
}
Vertices: *6 {
a: 0,200,0,0,200,0
}
Normals: *6 {
a: 0,0,0,0,0,0
}
}
Deformer: 5, "Deformer::Keys", "BlendShape" {
Version: 100
}
Deformer: 6, "SubDeformer::Tall", "BlendShapeChannel" {
DeformPercent: 25
})";
  const std::string fbx = panel_fbx("", objects, "C: \"OO\",5,1\nC: \"OO\",6,5\nC: \"OO\",4,6");
  EXPECT_NEAR(size_of(import_bytes("a.fbx", fbx)).y, 1.5, 1e-5);
}

TEST(AwkwardFiles, ASkinFromBlenderStandsWhereItsArmatureDoes) {
  const std::string skin = R"(<library_controllers><controller id="k"><skin source="#g">
      <bind_shape_matrix>1 0 0 0 0 1 0 2 0 0 1 0 0 0 0 1</bind_shape_matrix>
      <source id="j"><Name_array id="ja" count="1">Hip</Name_array><technique_common><accessor source="#ja" count="1">
      <param name="JOINT" type="name"/></accessor></technique_common></source>
      <source id="b"><float_array id="ba" count="16">1 0 0 -0.5 0 1 0 0 0 0 1 0 0 0 0 1</float_array><technique_common>
      <accessor source="#ba" count="1" stride="16"><param name="TRANSFORM" type="float4x4"/></accessor></technique_common></source>
      <source id="w"><float_array id="wa" count="1">1</float_array><technique_common><accessor source="#wa" count="1">
      <param name="WEIGHT" type="float"/></accessor></technique_common></source>
      <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
      <vertex_weights count="4"><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
      <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>)";
  const std::string dae = dae_in_metres(R"(<node name="Armature"><translate>0.5 0 0</translate>
      <node id="Hip" sid="Hip" name="Hip" type="JOINT"/><node name="Skin"><instance_controller url="#k"/></node></node>)",
                                        skin);
  EXPECT_EQ(size_of(import_bytes("a.dae", dae)), V3f(100, 102, 0));
  const std::string tool = "<asset><contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>";
  EXPECT_EQ(size_of(import_bytes("a.dae", with(dae, "<asset>", tool))), V3f(100.5F, 102, 0));
}

TEST(AwkwardFiles, TextInUtf16ReadsAsInUtf8) {
  const Scratch scratch;
  scratch.write("a.dae", with(panel_dae(), "Panel", "T\u00fcr"));
  scratch.write("a.obj", "mtllib a.mtl\nusemtl m\n" + to_obj(floor(1, 0, "T\u00fcr")));
  scratch.write("a.mtl", "newmtl m\nKd 1 0 0\n");
  scratch.must("for each in a.*; do iconv -f UTF-8 -t UTF-16 $each >wide; mv wide $each; done");
  EXPECT_THAT(objects_of(Imported(scratch / "a.dae").mesh), ElementsAre("T\u00fcr"));
  EXPECT_EQ(Imported(scratch / "a.obj").mesh.materials.at(0).base_colour, V4f(1, 0, 0, 1));
}

TEST(AwkwardFiles, ASetOfTilesIsFoundByAnyOfItsNames) {
  const Scratch scratch;
  for (const char* name : {"p.1001.png", "p.1002.png", "p_u1_v1.png", "p_u2_v1.png"})
    scratch.write(name, encode_png(Image(1, 1, 3)));
  const auto tiles = [&](const std::string& texture, int faces) {
    scratch.write("a.mtl", "newmtl m\nmap_Kd " + texture + "\n");
    std::string obj = "mtllib a.mtl\nusemtl m\n";
    for (int i = 0; i < faces; ++i) {
      obj += fmt::format("v {0} 0 0\nv {0}.9 0 0\nv {0} 1 0\nvt {0} 0\nvt {0}.9 0\nvt {0} 1\nf -3/-3 -2/-2 -1/-1\n", i);
    }
    const Imported imported(scratch.write("a.obj", obj));
    return imported.mesh.textures.empty() ? -1 : std::ssize(imported.mesh.textures[0].tiles);
  };
  for (const char* name : {"p.<udim>.png", "p.%(UDIM)d.png", "p_<UVTILE>.png", "p_u<U>_v<V>.png", "p.1001.png"}) {
    EXPECT_EQ(tiles(name, 2), 2) << name;
  }
  // One image, and one that repeats.
  EXPECT_EQ(tiles("p.1002.png", 1), 0);
  EXPECT_EQ(tiles("p.1001.png", 3), 0);
}

TEST(AwkwardFiles, ATextureThatIsOnlyKtx2IsRefusedByName) {
  Scene scene = instanced_scene(floor(1), R"([{}])"_json, R"({"emissiveTexture": {"index": 0}})"_json);
  add_encoded_texture(scene, encode_png(Image(1, 1, 3)));
  scene.document["textures"][0]["extensions"]["KHR_texture_basisu"]["source"] = 0;
  EXPECT_EQ(refusal("a.glb", scene.to_glb()), "no error");
  scene.document["textures"][0].erase("source");
  EXPECT_THAT(refusal("a.glb", scene.to_glb()), HasSubstr("KTX2"));
}

// Six triangles and their colours, from the encoder in npm's meshoptimizer, with version 1 of its attribute codec.
TEST(AwkwardFiles, KhrMeshoptIsDecoded) {
  Json document =
      R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "extensionsRequired": ["KHR_meshopt_compression"],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "COLOR_0": 1}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 18, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5121, "normalized": true, "count": 18, "type": "VEC4"}]})"_json;
  const auto add = [&](const std::string& base64, int stride, const char* filter) {
    const std::string uri = "data:application/octet-stream;base64," + base64;
    const Json format{{"buffer", document["buffers"].size()},
                      {"byteLength", data_of_uri(uri).size()},
                      {"count", 18},
                      {"byteStride", stride},
                      {"mode", "ATTRIBUTES"},
                      {"filter", filter}};
    document["buffers"].push_back({{"uri", uri}});
    document["bufferViews"].push_back({{"extensions", {{"KHR_meshopt_compression", format}}}});
  };
  add("oTBqqgE4nstmZWdlZmjMATiezGZmZmZmZswAAP8y5uUAgH+aWllmQD9OQD8BTgB9fH0BAGzbf39/f39/f39/fwIAfwAAAAAAAAAA"
      "AAAAAAAAAAAAAAAAPwESAA==",
      12, "NONE");
  add("oZ0CBoiGiIaIhogDAAgIAA8NDw0PDQ8NDw0PDQ8NDQ8NAgd1d3V3dXd3AwAFBwAAAAAAAAAAAAAAAAAAAAAAAABNZuf/AA==", 4, "COLOR");
  const Mesh mesh = import_bytes("a.gltf", document.dump()).mesh;
  ASSERT_EQ(mesh.positions.size(), 18);
  EXPECT_NEAR(ageing_area(mesh), 6 * 0.125, 1e-6);
  EXPECT_EQ(ageing_bounds(mesh).max, V3f(1.75F, 1, 0.5F));
  EXPECT_TRUE(mesh.colours[mesh.triangles[5][2]].equalWithAbsError({0.8F, 0.2F, 1, 1}, 0.01F));
}

}  // namespace
}  // namespace patina::test
