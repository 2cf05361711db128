#include <gmock/gmock.h>

#include "aged_shape.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

AgedShape& with_sooty_right_half(AgedShape& shape) {
  shape.coat("soot", [](const V3f& p) { return p.x > 0.5F ? 200.0F : 0.0F; });
  return shape;
}

Mesh half_metal_wall() {
  Mesh mesh = wall();
  mesh.materials[0].roughness = 0.2F;
  mesh.materials[0].metalness = 0.6F;
  mesh.materials[0].base_colour = {0.5F, 0.2F, 0.1F, 1};
  return mesh;
}

TEST(Channels, HoldWhatTheUserChoseWhateverLayersTheAssetHas) {
  AgedShape shape(half_metal_wall());
  with_sooty_right_half(shape).options.textures = std::vector<std::string>();
  shape.options.channels = {"mix=mask_moss,1-roughness,mask_soot,normal.b", "albedo=basecolor,metalness"};
  EXPECT_THAT(shape.write("t"), ElementsAre("t/aged_albedo.png", "t/aged_mix.png"));
  EXPECT_LT((shape.texel("t/aged_mix.png", {0.2F, 0.5F}) - V4f(0, 0.8F, 0, 1)).length(), 0.005);
  EXPECT_EQ(shape.texel("t/aged_mix.png", {0.8F, 0.5F}).x, 0);
  EXPECT_GT(shape.texel("t/aged_mix.png", {0.8F, 0.5F}).z, 0.95);
  const V4f albedo = shape.texel("t/aged_albedo.png", {0.2F, 0.5F});
  EXPECT_NEAR(albedo.x, srgb_from_linear(0.5F), 0.005);
  EXPECT_NEAR(albedo.w, 0.6, 0.005);
}

TEST(Channels, MistakesAreNamed) {
  AgedShape shape(wall());
  for (const auto& [text, cause] : {std::pair{"x=rughness", "did you mean 'roughness'"},
                                    {"x=normal,orm", "four channels"},
                                    {"x=roughness.g", "no channel of roughness"},
                                    {"x=0,basecolor", "must come first"},
                                    {"../x=0", "letters and digits"},
                                    {"orm=0", "give another name"}}) {
    shape.options.channels = {text};
    EXPECT_THAT([&] { shape.write("t"); }, ThrowsMessage<UsageError>(HasSubstr(cause)));
  }
}

TEST(Channels, FixedMasksKeepTheirPlacesInAGlb) {
  AgedShape shape(wall());
  with_sooty_right_half(shape).options.mask_packing = MaskPacking::rgba;
  shape.options.mask_layers = {"moss", "dust", "soot"};
  const Glb glb = shape.glb();
  const nlohmann::json& soot = glb.material("Wall")["extras"]["patina:masks"].at(2);
  EXPECT_EQ(soot["channel"], "b");
  EXPECT_LT((glb.sample(soot, {0.8F, 0.5F}) - V4f(0, 0, 1, 1)).length(), 0.05);
}

TEST(TextureBudget, AGlbHasAFourthTextureOnlyWhereTheSheenVaries) {
  AgedShape even(wall());
  even.coat("soot", evenly(200));
  const Glb sooty = even.glb();
  EXPECT_EQ(sooty.json["images"].size(), 3);
  EXPECT_LT(sooty.material("Wall")["extensions"]["KHR_materials_specular"]["specularColorFactor"][0], 0.5);

  Mesh dark = wall();
  dark.materials[0].base_colour = {0.03F, 0.03F, 0.03F, 1};
  dark.materials[0].metalness = 0;
  AgedShape patchy(dark);
  EXPECT_EQ(with_sooty_right_half(patchy).glb().json["images"].size(), 4);
  patchy.options.three_textures = true;
  EXPECT_EQ(patchy.glb().json["images"].size(), 3);
}

TEST(TextureBudget, JpegAndWebpKeepTheColoursAndLeaveHeightsToPng) {
  AgedShape shape(half_metal_wall());
  shape.coat("soot", [](const V3f& p) { return p.x > 0.9F ? 200.0F : 0.0F; });
  shape.options.textures = {"basecolor", "height"};
  for (const auto& [format, file] :
       {std::pair{TextureFormat::jpeg, "t/aged_basecolor.jpg"}, {TextureFormat::webp, "t/aged_basecolor.webp"}}) {
    shape.options.texture_format = format;
    EXPECT_THAT(shape.write("t"), ElementsAre(file, "t/aged_height.png"));
    EXPECT_NEAR(shape.texel(file, {0.2F, 0.5F}).y, srgb_from_linear(0.2F), 0.01);
    EXPECT_THAT(shape.scratch.read(file), HasSubstr("job_hash"));
  }
  const Glb glb = shape.glb();
  EXPECT_THAT(glb.json["extensionsRequired"], ElementsAre("EXT_texture_webp"));
  EXPECT_EQ(glb.json["images"][0]["mimeType"], "image/webp");
  EXPECT_EQ(glb.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"], 0);
}

}  // namespace
}  // namespace patina::test
