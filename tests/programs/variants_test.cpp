#include "patina/picture/image_files.h"
#include "support/scenes.h"
#include "workshop.h"

namespace patina::test {
namespace {

TEST(Variants, EachIsAgedOverItsOwnColours) {
  Scene scene =
      instanced_scene(floor(1), R"([{"name": "Panel"}])"_json,
                      R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}})"_json);
  // Its left half is blue, and the transform shows only that.
  Image halves(16, 1, 3);
  for (int x = 0; x < 16; ++x) halves.at(x, 0)[x < 8 ? 2 : 1] = 1;
  add_encoded_texture(scene, encode_png(halves));
  scene.append("materials", R"({"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0,
      "extensions": {"KHR_texture_transform": {"offset": [0.1, 0], "scale": [0.2, 1]}}}}})"_json);
  scene.use_extension("KHR_materials_variants");
  scene.document["extensions"]["KHR_materials_variants"] = R"({"variants": [{"name": "Red"}, {"name": "Blue"}]})"_json;
  first_primitive(scene)["extensions"]["KHR_materials_variants"] =
      R"({"mappings": [{"material": 0, "variants": [0]}, {"material": 1, "variants": [1]}]})"_json;
  const Workshop shop;
  shop.write("a.glb", scene.to_glb());
  shop.must(
      "patina age a.glb -o out/ --no-picture --resolution 16 --maps incline --look keep coat --layer soot --thickness "
      "0.2um");

  Scene aged(shop.read("out/a.aged.glb"));
  std::array<V4f, 2> colours{V4f(0), V4f(0)};
  for (const Json& mapping : first_primitive(aged).at("extensions").at("KHR_materials_variants").at("mappings")) {
    const Json& colour =
        aged.item("materials", mapping.at("material")).at("pbrMetallicRoughness").at("baseColorTexture");
    const Json& image = aged.item("images", aged.item("textures", colour.at("index")).at("source"));
    colours.at(mapping.at("variants").at(0)) = decode_image(aged.views.at(image.at("bufferView")), "").rgba(12, 8);
  }
  EXPECT_THAT(colours[0].x, testing::AllOf(testing::Gt(colours[0].z + 0.2F), testing::Lt(0.95F)));
  EXPECT_NEAR(colours[1].z, colours[0].x, 0.05);
  EXPECT_NEAR(colours[1].y, colours[0].y, 0.05);
  EXPECT_EQ(aged.document["materials"].size(), 2);
}

}  // namespace
}  // namespace patina::test
