#include <gmock/gmock.h>

#include "aged_shape.h"
#include "patina/maps/body.h"
#include "patina/mesh/measures.h"
#include "support/imported.h"
#include "support/scenes.h"

namespace patina::test {
namespace {

TEST(WornExport, HolesAreATwoSidedCutOutOnTheSourcesMesh) {
  AgedShape sheet(wall());
  sheet.set_base("steel");
  sheet.surface.channels[body_channel].assign(sheet.surface.site_count(), 0);
  sheet.thickness.header.stacks[0].gauge_um = 1000;
  sheet.thickness.loss_um = sheet.surface.channel("position.X");
  for (float& loss_um : sheet.thickness.loss_um) loss_um = loss_um > 0.5F ? 3000 : 0;
  limit_loss(sheet.surface, sheet.thickness);
  const Glb glb = sheet.glb();
  const nlohmann::json& material = glb.material("Wall");
  EXPECT_EQ(material["alphaMode"], "MASK");
  EXPECT_EQ(material["doubleSided"], true);
  EXPECT_EQ(glb.attribute<V3f>("Wall", "POSITION").size(), 4U);
  EXPECT_EQ(glb.sample(material["pbrMetallicRoughness"]["baseColorTexture"], {0.2F, 0.5F}).w, 1);
  EXPECT_EQ(glb.sample(material["pbrMetallicRoughness"]["baseColorTexture"], {0.8F, 0.5F}).w, 0);
  EXPECT_THAT(sheet.write("usual/"), testing::Contains("usual/aged_opacity.png"));
  sheet.options.textures = {"remaining"};
  sheet.write("left/");
  EXPECT_NEAR(sheet.texel("left/aged_remaining.png", {0.2F, 0.5F}).x * 65'535, 1000, 0.5);
  EXPECT_EQ(sheet.texel("left/aged_remaining.png", {0.8F, 0.5F}).x, 0);
}

TEST(WornExport, ABudgetGivesTheRecededShapeWithItsSkinMorphsAndUvs) {
  const Mesh ball = sphere({0, 0, 0}, 0.2F, 24);
  Scene source = instanced_scene(ball, R"([{"name": "Ball"}])"_json);
  source.document["scenes"][0]["nodes"].push_back(source.append("nodes", {{"name", "Joint"}}));
  bind_to_joint(source, 0, 1);
  first_primitive(source)["targets"][0]["POSITION"] =
      add_accessor(source, float_elements(ball.positions), AccessorUse::positions);
  AgedShape shape(import_bytes("a.glb", source.to_glb(), {}).mesh);
  shape.set_base("glass");  // which has no relief of its own
  std::ranges::fill(shape.thickness.loss_um, 10'000.0F);
  shape.options.max_triangles = 2500;
  shape.write("aged.glb");
  Scene back(shape.scratch.read("aged.glb"));
  const Json& primitive = first_primitive(back);
  EXPECT_LE(triangle_count(back, primitive), 2500U);
  const auto attribute = [&](const char* name) { return read_accessor(back, primitive["attributes"].at(name)); };
  const std::vector<V3f> positions = attribute("POSITION").as<V3f>();
  const std::vector<V3f> morphs = read_accessor(back, primitive["targets"][0]["POSITION"]).as<V3f>();
  const std::vector<V2f> first_uvs = attribute("TEXCOORD_0").as<V2f>();
  const std::vector<V2f> second_uvs = attribute("TEXCOORD_1").as<V2f>();
  for (std::size_t i = 0; i < positions.size(); ++i) {
    ASSERT_NEAR(positions[i].length(), 0.189F, 0.003F);
    ASSERT_NEAR((morphs[i] - positions[i]).length(), 0.01F, 0.003F);
    ASSERT_LT((first_uvs[i] - first_uvs[0] - (second_uvs[i] - second_uvs[0]) * 2).length(), 1e-4F);
  }
  EXPECT_THAT(attribute("WEIGHTS_0").as<V4f>(), testing::Each(V4f(1, 0, 0, 0)));
}

TEST(WornExport, InstancesCountAgainstTheBudgetHoweverTheyAreStored) {
  const Json nodes = R"([{"name": "A"}, {"name": "B", "translation": [3, 0, 0], "scale": [-1, 1, 1]}])"_json;
  for (const Instances instances : {Instances::separate, Instances::shared}) {
    ImportOptions options;
    options.instances = instances;
    AgedShape shape(import_bytes("a.glb", instanced_glb(box(V3f(-0.5F), V3f(0.5F)), nodes), options).mesh);
    std::ranges::fill(shape.thickness.loss_um, 30'000.0F);
    shape.options.max_triangles = 600;
    shape.write("aged.glb");
    const Imported back = import_bytes("b.glb", shape.scratch.read("aged.glb"), {});
    EXPECT_THAT(back.mesh.triangles.size(), testing::AllOf(testing::Le(600), testing::Gt(200)));
    EXPECT_NEAR(ageing_bounds(back.mesh).size().x, 3.94, 0.03);
  }
}

}  // namespace
}  // namespace patina::test
