#include <gmock/gmock.h>

#include "patina/scene/pose.h"
#include "support/classic_files.h"
#include "support/imported.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

TEST(Conversion, AnFbxKeepsItsHiddenInstancesAndItsPropertiesInTheScene) {
  const Imported panel = import_bytes("a.fbx", panel_fbx("", R"(Model: 4, "Model::Helper", "Mesh" {
Properties70: {
P: "Visibility", "Visibility", "", "A",0
}
})",
                                                         "C: \"OO\",4,0\nC: \"OO\",1,4\nC: \"OO\",3,4"));
  ASSERT_EQ(panel.mesh.parts.size(), 1U);
  EXPECT_NEAR(ageing_area(panel.mesh), 1, 1e-6);
  EXPECT_THAT(panel.said, HasSubstr("hidden objects: Helper"));
  const Json nodes = Scene(*panel.mesh.scene).document["nodes"];
  EXPECT_EQ(nodes[0]["extras"], Json({{"mass", 2.5}}));
  EXPECT_EQ(nodes[1]["mesh"], nodes[0]["mesh"]);
  EXPECT_TRUE((V3d(1, 2, 0) * panel.mesh.declared_to_source).equalWithAbsError({100, 200, 0}, 1e-6));
}

TEST(Conversion, AShearedNodeKeepsItsShape) {
  const Mesh mesh =
      import_bytes("a.dae", panel_dae(R"(<node name="Slant"><matrix>1 2 0 0 0 1 0 0 0 0 1 10 0 0 0 1</matrix>
      <instance_geometry url="#g"/></node>)"))
          .mesh;
  EXPECT_TRUE(ageing_bounds(mesh).max.equalWithAbsError(V3f(300, 100, 10) * 0.0254F, 1e-5F));
  EXPECT_EQ(mesh.materials.at(0).base_colour, V4f(0.5F, 0.25F, 0, 1));
}

TEST(Conversion, ADaeKeepsItsSkinAnimationCameraAndLight) {
  const auto source = [](const std::string& id, const std::string& values, int count, int stride,
                         const std::string& params) {
    return fmt::format(R"(<source id="{0}"><{5}_array id="{0}a" count="{2}">{1}</{5}_array><technique_common>
        <accessor source="#{0}a" count="{3}" stride="{4}"><param {6}/></accessor></technique_common></source>)",
                       id, values, count * stride, count, stride, id == "joints" ? "Name" : "float", params);
  };
  const std::string libraries =
      R"(<library_controllers><controller id="k"><skin source="#g">)" +
      source("joints", "Hip", 1, 1, R"(name="JOINT" type="name")") +
      source("binds", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1", 1, 16, R"(name="TRANSFORM" type="float4x4")") +
      source("weights", "1", 1, 1, R"(name="WEIGHT" type="float")") +
      R"(<joints><input semantic="JOINT" source="#joints"/><input semantic="INV_BIND_MATRIX" source="#binds"/></joints>
      <vertex_weights count="4"><input semantic="JOINT" source="#joints" offset="0"/><input semantic="WEIGHT"
      source="#weights" offset="1"/><vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller>
      </library_controllers><library_animations><animation id="n">)" +
      source("in", "0 2", 2, 1, R"(name="TIME" type="float")") +
      source("out", "0 50", 2, 1, R"(name="X" type="float")") +
      R"(<sampler id="sa"><input semantic="INPUT" source="#in"/><input semantic="OUTPUT" source="#out"/></sampler>
      <channel source="#sa" target="Hip/t.X"/></animation></library_animations>
      <library_cameras><camera id="c"><optics><technique_common><perspective><xfov>90</xfov><aspect_ratio>2</aspect_ratio>
      </perspective></technique_common></optics></camera></library_cameras><library_lights><light id="l">
      <technique_common><point><color>4 2 0</color></point></technique_common></light></library_lights>)";
  const Mesh mesh = import_bytes("a.dae", panel_dae(R"(<node id="Hip" sid="Hip" name="Hip" type="JOINT">
      <translate sid="t">0 0 100</translate></node><node name="Skin"><instance_controller url="#k"/></node>
      <node name="Eye"><instance_camera url="#c"/></node><node name="Lamp"><instance_light url="#l"/></node>)",
                                                    libraries))
                        .mesh;
  EXPECT_NEAR(ageing_bounds(mesh).max.z, 2.54, 1e-5);
  const Scene scene(*mesh.scene);
  const Json& all = scene.document;
  EXPECT_EQ(scene.item("nodes", all.at("skins").at(0).at("joints").at(0)).at("name"), "Hip");
  const Json& sampler = all.at("animations").at(0).at("samplers").at(0);
  EXPECT_EQ(read_accessor(scene, sampler.at("input")).as<float>().back(), 2);
  EXPECT_EQ(read_accessor(scene, sampler.at("output")).as<V3f>().back(), V3f(50, 0, 100));
  EXPECT_NEAR(all.at("cameras").at(0).at("perspective").at("yfov").get<double>(), 2 * std::atan(0.5), 1e-5);
  EXPECT_EQ(extension(all, "KHR_lights_punctual").at("lights").at(0).at("color"), Json({1, 0.5, 0}));
}

TEST(Conversion, WhatIsLostIsNamed) {
  const Scratch scratch;
  scratch.write("a.mtl", "newmtl a\ndecal deep.png\n");
  EXPECT_THAT(
      Imported(scratch.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n")).said,
      testing::AllOf(HasSubstr("decal texture deep.png"), HasSubstr("dropped its points and lines")));
  for (const char* name : {"a.obj", "a.dae", "a.gltf"}) EXPECT_THAT(refusal(name, "\xff\xfe<"), HasSubstr("UTF-16"));
}

}  // namespace
}  // namespace patina::test
