#include "patina/picture/image_files.h"
#include "support/scenes.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// A panel that is red, or else blue.
std::string red_or_blue() {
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
  return scene.to_glb();
}

/// The base colour of each variant's material at one texel.
std::array<V4f, 2> colours_of_variants(Scene aged) {
  std::array<V4f, 2> colours{V4f(0), V4f(0)};
  for (const Json& mapping : first_primitive(aged).at("extensions").at("KHR_materials_variants").at("mappings")) {
    const Json& colour =
        aged.item("materials", mapping.at("material")).at("pbrMetallicRoughness").at("baseColorTexture");
    const Json& image = aged.item("images", aged.item("textures", colour.at("index")).at("source"));
    colours.at(mapping.at("variants").at(0)) = decode_image(aged.views.at(image.at("bufferView")), "").rgba(12, 8);
  }
  return colours;
}

class Variants : public testing::Test {
 protected:
  Variants() {
    shop.write("a.glb", red_or_blue());
    shop.must(
        "patina preprocess a.glb -o a.exr --resolution 16 --maps exposure,incline\n"
        "patina grow a.exr -o %d.exr --years 0:2 --frame-count 3 --look keep thicken --layer soot --rate 0.1um");
  }

  static void expect_sooty_red_and_blue(const std::array<V4f, 2>& colours) {
    EXPECT_THAT(colours[0].x, testing::AllOf(testing::Gt(colours[0].z + 0.2F), testing::Lt(0.95F)));
    EXPECT_NEAR(colours[1].z, colours[0].x, 0.05);
    EXPECT_NEAR(colours[1].y, colours[0].y, 0.05);
  }

  V4f colour_in(const std::string& file) const { return decode_image(shop.read(file), "").rgba(12, 8); }

  Workshop shop;
};

TEST_F(Variants, EachIsAgedOverItsOwnColours) {
  shop.must("patina export 3.exr -o aged.glb");
  const Scene aged(shop.read("aged.glb"));
  expect_sooty_red_and_blue(colours_of_variants(aged));
  EXPECT_EQ(aged.document["materials"].size(), 2);
}

TEST_F(Variants, EachHoldsEveryAge) {
  shop.must("patina export %d.exr -o ages.glb; patina export %d.exr -o set/ages.json");
  const Scene aged(shop.read("ages.glb"));
  expect_sooty_red_and_blue(colours_of_variants(aged));
  for (const Json& material : aged.document["materials"]) {
    const Json& last = material.at("extensions").at("PATINA_materials_ages").at("baseColor").back();
    EXPECT_EQ(last, material["pbrMetallicRoughness"]["baseColorTexture"]);
  }
  const auto last_key = [&](const std::string& listing) {
    return colour_in("set/" + Json::parse(shop.read(listing))["sets"][0]["baseColor"].back().get<std::string>());
  };
  expect_sooty_red_and_blue({last_key("set/ages_Red.json"), last_key("set/ages_Blue.json")});
}

TEST_F(Variants, EachHasATextureSetAndMasks) {
  shop.must("cp 3.exr old.exr; patina export old.exr -o t/; patina export old.exr -o u/ --texture-name {map}");
  expect_sooty_red_and_blue({colour_in("t/old_Red_basecolor.png"), colour_in("t/old_Blue_basecolor.png")});
  expect_sooty_red_and_blue({colour_in("u/basecolor.png"), colour_in("u/old_Blue/basecolor.png")});
  shop.must("patina export old.exr -o masks.glb --masks-only");
  const Scene masked(shop.read("masks.glb"));
  for (const Json& material : masked.document["materials"])
    EXPECT_EQ(material.at("extras").at("patina:masks").size(), 1);
}

}  // namespace
}  // namespace patina::test
