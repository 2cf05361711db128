#include <gmock/gmock.h>

#include "aged_shape.h"
#include "patina/core/hash.h"
#include "patina/optics/colour.h"

namespace patina::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(TextureSet, EachPackingPutsItsChannelsWhereItsEngineLooks) {
  Mesh mesh = wall();
  mesh.materials[0].roughness = 0.2F;
  mesh.materials[0].metalness = 0.8F;
  AgedShape shape(mesh);
  shape.surface.channels["exposure.Y"].assign(shape.surface.site_count(), 0.6F);
  EXPECT_THAT(shape.write("t"),
              ElementsAre("t/aged_basecolor.png", "t/aged_height.png", "t/aged_normal.png", "t/aged_orm.png"));
  EXPECT_LT((shape.texel("t/aged_orm.png") - V4f(0.6F, 0.2F, 0.8F, 1)).length(), 0.005);

  shape.options.packing = Packing::hdrp;
  shape.write("t");
  EXPECT_LT((shape.texel("t/aged_maskmap.png") - V4f(0.8F, 0.6F, 1, 0.8F)).length(), 0.005);

  shape.options.packing = Packing::separate;
  shape.write("t");
  EXPECT_NEAR(shape.texel("t/aged_roughness.png").x, 0.2, 0.005);
  EXPECT_NEAR(shape.texel("t/aged_metalness.png").x, 0.8, 0.005);
  EXPECT_NEAR(shape.texel("t/aged_occlusion.png").x, 0.6, 0.005);
}

/// Takes the microstructure off the shape's materials.
void smoothen(AgedShape& shape) {
  for (auto& [name, toml] : shape.thickness.header.materials) {
    const std::size_t at = toml.find("microstructure");
    toml.erase(at, toml.find('\n', at) - at);
    toml.replace(toml.find("patchiness"), toml.find('\n', toml.find("patchiness")) - toml.find("patchiness"), "");
  }
}

TEST(TextureSet, HeightsAreSignedAndHaveStatedScales) {
  AgedShape shape(wall());
  shape.coat("dust", evenly(15));
  shape.coat("soot", evenly(2));
  smoothen(shape);
  std::ranges::fill(shape.thickness.loss_um, 5000.0F);
  shape.write("t");
  EXPECT_NEAR(shape.texel("t/aged_height.png").x * 65535 - 32767.5, -4983, 0.51);

  shape.options.texture_format = TextureFormat::exr;
  shape.options.mask_thickness = Thickness{8};
  shape.write("t");
  EXPECT_FLOAT_EQ(shape.texel("t/aged_height.exr").x, -4983);
  EXPECT_EQ(shape.texel("t/aged_mask_soot.exr").x, 0.25F);
  EXPECT_EQ(shape.texel("t/aged_mask_dust.exr").x, 1);
}

TEST(TextureSet, TheNormalsFollowTheRealSlopeAcrossBlocksAndStrips) {
  AgedShape shape(wall());
  shape.coat("dust", [](const V3f& at) { return 100'000 * at.y; });
  smoothen(shape);
  shape.options.texture_format = TextureFormat::exr;
  shape.options.texture_size = 640;  // a smaller one has the mean of a finer one's normals
  shape.write("t");
  const Image normals = decode_image(shape.scratch.read("t/aged_normal.exr"), "normals");
  const Image heights = decode_image(shape.scratch.read("t/aged_height.exr"), "heights");
  for (int y = 1; y < 639; ++y) {
    const V4f normal = normals.rgba(y, y) * 2 - V4f(1);
    const float slope = (*heights.at(y, y - 1) - *heights.at(y, y + 1)) * 1e-6F * 320;
    const float across = (*heights.at(y + 1, y) - *heights.at(y - 1, y)) * 1e-6F * 320;
    // Steep relief is eased towards a slope of 1.6, so that no normal lies along the surface.
    EXPECT_NEAR(-normal.y / normal.z, slope / std::sqrt(1 + (square(slope) + square(across)) / square(1.6F)), 0.005)
        << y;
  }
}

V3f rgb_at(const Image& image, int x, int y) {
  return {image.at(x, y)[0], image.at(x, y)[1], image.at(x, y)[2]};
}

TEST(TextureSet, ALargerExportAveragesBackToASmallerOneAndHasMoreDetail) {
  AgedShape shape(quad({0, 0, 0}, {0.0625F, 0, 0}, {0, 0.0625F, 0}));
  shape.set_base("steel");
  shape.coat("goethite", evenly(300));
  shape.options.textures = {"basecolor"};
  const auto exported = [&](int size) {
    shape.options.texture_size = size;
    shape.write("t");
    return linear_colours(decode_image(shape.scratch.read("t/aged_basecolor.png"), "colours"));
  };
  const Image small = exported(32);
  const Image large = exported(128);
  double difference = 0;
  double detail = 0;
  for (int block = 0; block < 32 * 32; ++block) {
    const auto colour = [&](int i) { return rgb_at(large, block % 32 * 4 + i % 4, block / 32 * 4 + i / 4); };
    V3f mean(0);
    for (int i = 0; i < 16; ++i) mean += colour(i) / 16;
    for (int i = 0; i < 16; ++i) detail += square(lab_from_rgb(colour(i)).l - lab_from_rgb(mean).l) / (128 * 128);
    difference += delta_e76(lab_from_rgb(mean), lab_from_rgb(rgb_at(small, block % 32, block / 32))) / (32 * 32);
  }
  EXPECT_LT(difference, 2);
  EXPECT_GT(std::sqrt(detail), 1);
}

TEST(TextureSet, IsAsFineAsTheAssetsOwnTextures) {
  AgedShape shape(wall());
  Image checks(128, 128, 3);
  for (int i = 0; i < 128 * 128; ++i)
    std::fill_n(checks.at(i % 128, i / 128), 3, static_cast<float>((i + i / 128) % 2));
  shape.mesh.textures.push_back({"checks.png", encode_png(checks)});
  shape.mesh.materials[0].base_colour = V4f(1);
  shape.mesh.materials[0].base_colour_texture = {0, 0};
  shape.write("t");
  EXPECT_EQ(decode_image(shape.scratch.read("t/aged_basecolor.png"), "colours").values, checks.values);
}

TEST(TextureSet, GuttersAreFilled) {
  AgedShape shape(disc({0, 0, 0}, 1));
  shape.set_base("copper");
  smoothen(shape);
  shape.options.texture_size = 200;
  shape.write("t");
  EXPECT_EQ(shape.texel("t/aged_basecolor.png", V2f(0)), shape.texel("t/aged_basecolor.png"));
}

TEST(TextureSet, TheMeshGoesBesideOnlyIfItsUvsChanged) {
  for (const Unwrap unwrap : {Unwrap::automatic, Unwrap::always}) {
    AgedShape shape(wall(), unwrap);
    shape.write("t");
    EXPECT_EQ(shape.scratch.has("t/aged_mesh.glb"), unwrap == Unwrap::always);
  }
}

TEST(TextureSet, TheMeshHasItsTilesAtTheirUdims) {
  AgedShape shape(walls_on_two_tiles());
  shape.surface.header.kept_uvs = false;
  shape.write("t");
  const Glb glb(shape.scratch.read("t/aged_mesh.glb"));
  const V3f corner = glb.attribute<V3f>("Far", "POSITION")[0];
  EXPECT_EQ(glb.attribute<V2f>("Far", "TEXCOORD_0")[0], V2f(corner.x, 1 - corner.y));
}

TEST(TextureNames, FollowThePattern) {
  AgedShape tiled(walls_on_two_tiles());
  tiled.options.textures = {"Normal"};
  EXPECT_THAT(tiled.write("t"), ElementsAre("t/aged_normal.1001.png", "t/aged_normal.1012.png"));
  tiled.options.texture_name = "{set}/{udim}/T_{map}";
  EXPECT_THAT(tiled.write("t"), ElementsAre("t/1001/T_normal.png", "t/1012/T_normal.png"));

  AgedShape single(wall());
  single.options.textures = {"orm"};
  single.options.texture_name = "{set}_{map}.<UDIM>";
  EXPECT_THAT(single.write("t"), ElementsAre("t/orm.1001.png"));
}

TEST(TextureNames, ASetsNameCannotLeaveTheFolder) {
  AgedShape shape(wall());
  Layout layout = *shape.surface.layout;
  layout.tiles[0].texture_set = "../{map}: a";
  shape.surface.layout = shape.thickness.layout = std::make_shared<Layout>(layout);
  shape.options.textures = {"orm"};
  shape.options.texture_name = "{set}/{map}";
  EXPECT_THAT(shape.write("t"), ElementsAre("t/___{map}_ a/orm.png"));
}

TEST(TextureNames, MistakesAreNamedAndNothingIsWritten) {
  AgedShape shape(walls_on_two_tiles());
  shape.surface.header.kept_uvs = false;
  const auto error = [&](const std::string& output = "t") { return error_of([&] { shape.write(output); }); };
  EXPECT_THAT(error("t/a.gltf"), HasSubstr("give a .glb"));
  shape.options.texture_name = "{name}_{map}";
  EXPECT_THAT(error(), HasSubstr("needs {map} and {udim}"));
  shape.options.texture_name = "{nam}";
  EXPECT_THAT(error(), HasSubstr("unknown token at '{nam}'"));
  shape.options.textures = {"normals"};
  EXPECT_THAT(error(), HasSubstr("did you mean 'normal'"));
  EXPECT_FALSE(shape.scratch.has("t"));
}

TEST(MaterialX, PointsToItsTexturesAndListsTheirHashes) {
  AgedShape shape(walls_on_two_tiles());
  shape.set_base("copper");
  shape.coat("cuprite", evenly(0.06F));
  shape.surface.header.kept_uvs = false;
  shape.options.texture_name = "R&D/{map}.{udim}";
  shape.write("look/aged.mtlx");
  const std::string document = shape.scratch.read("look/aged.mtlx");
  EXPECT_THAT(document, HasSubstr(R"(value="R&amp;D/basecolor.&lt;UDIM&gt;.png" colorspace="srgb_texture")"));
  EXPECT_THAT(document, HasSubstr(R"(value="R&amp;D/roughness.&lt;UDIM&gt;.png" />)"));
  EXPECT_THAT(document, HasSubstr(R"(name="udimset" type="stringarray" value="1001, 1012")"));
  EXPECT_THAT(document, HasSubstr("D/normal.1012.png=" + hash_file(shape.scratch / "look/R&D/normal.1012.png")));
  EXPECT_THAT(document, HasSubstr("aged_mesh.glb=" + hash_file(shape.scratch / "look/aged_mesh.glb")));
  // OpenPBR's film is in micrometres.
  EXPECT_THAT(document, HasSubstr(R"(<input name="thin_film_thickness" type="float" nodegraph)"));
  EXPECT_NEAR(shape.texel("look/R&D/film.1001.png").y, 0.06, 0.002);
}

}  // namespace
}  // namespace patina::test
