#include "patina/picture/image_files.h"
#include "patina/scene/scene.h"
#include "workshop.h"

namespace patina::test {
namespace {

const std::string small_tile = " --tile 2m --resolution 64 --streak-width 4cm -o out/";
/// Soot in large blotches, which don't repeat by themselves.
const std::string blotches = " coat --layer soot --thickness 0.5um --where 'noise(1m)^2'";

/// The mean step between the last column and the first, or row, over the largest between any other two.
float step_at_seam(const Image& image, bool across) {
  const int length = across ? image.width : image.height;
  std::vector<float> steps(length);
  for (int y = 0; y < image.height; ++y) {
    for (int x = 0; x < image.width; ++x) {
      const float next = across ? *image.at((x + 1) % length, y) : *image.at(x, (y + 1) % length);
      steps[across ? x : y] += std::abs(next - *image.at(x, y));
    }
  }
  return steps.back() / *std::max_element(steps.begin(), steps.end() - 1);
}

Image waves(int width, int height) {
  Image image(width, height, 3);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      std::ranges::copy(std::array{0.8F, 0.5F + 0.3F * std::sin(4 * pi * x / width), y < 8 ? 1.0F : 0.2F},
                        image.at(x, y));
    }
  }
  return image;
}

TEST(Tiling, ANewSetComesBackTexelForTexel) {
  const Workshop shop;
  const Image source = waves(128, 64);
  shop.write("wall_basecolor.png", encode_png(source));
  shop.write("wall_roughness.png", encode_png(Image(32, 32, 1, 0.4F)));
  EXPECT_EQ(shop.must("patina age wall_basecolor.png" + small_tile + " coat --layer soot --thickness 0um"), "out/\n");
  const Image colour = decode_image(shop.read("out/wall.aged_basecolor.png"), "");
  EXPECT_THAT(colour.values, testing::Pointwise(testing::FloatNear(0.012F), source.values));
  EXPECT_NEAR(decode_image(shop.read("out/wall.aged_orm.png"), "").at(9, 9)[1], 0.4, 0.01);
}

TEST(Tiling, WhatGrowsWrapsInEveryPose) {
  const Workshop shop;
  shop.write("wall_basecolor.png", encode_png(waves(128, 128)));
  for (const std::string pose : {"wall", "roof", "floor"}) {
    shop.must(fmt::format("patina age wall_basecolor.png --tile-as {}{}{}", pose, small_tile, blotches));
    for (const std::string map : {"basecolor", "mask_soot"}) {
      const Image image = decode_image(shop.read("out/wall.aged_" + map + ".png"), "");
      for (const bool across : {true, false}) EXPECT_LT(step_at_seam(image, across), 1.1) << pose << map << across;
    }
  }
}

TEST(Tiling, HasNoEdgeAndNoGround) {
  const Workshop shop;
  shop.must("patina age --base limestone" + small_tile + blotches);
  const nlohmann::json channels = shop.inspect("out/tile.surface.exr")["channels"];
  // The guards, which are two texels wide, are never exported.
  shop.must("oiiotool out/tile.surface.exr --ch Y=curvature.Y --cut 60x60+2+2 -o inside.exr");
  EXPECT_THAT(decode_image(shop.read("inside.exr"), "").values, testing::Each(testing::FloatNear(0, 0.01F)));
  EXPECT_EQ(channels["runoff_splash.Y"]["max"], 0);
  EXPECT_EQ(channels["rain.Y"]["min"], channels["rain.Y"]["max"]);
  EXPECT_GT(channels["runoff.Y"]["mean"].get<double>(), 0);
}

TEST(Tiling, TheKeysOfEveryAgeWrapToo) {
  const Workshop shop;
  shop.must(
      "patina age --base limestone" + small_tile + blotches +
      "\npatina grow out/tile.surface.exr -o %d.exr --years 0:9 --frame-count 3 --base limestone thicken --layer soot "
      "--rate 0.05um --where 'noise(1m)^2'\npatina export %d.exr -o ages.glb");
  const Scene scene(shop.read("ages.glb"));
  const Json& texture =
      scene.item("textures", scene.item("materials", 0).at("pbrMetallicRoughness").at("baseColorTexture").at("index"));
  EXPECT_EQ(scene.item("samplers", texture.at("sampler")).at("wrapS"), 10497);
  const Image last = decode_image(scene.views.at(scene.item("images", texture.at("source")).at("bufferView")), "");
  EXPECT_EQ(last.width, 64);
  for (const bool across : {true, false}) EXPECT_LT(step_at_seam(last, across), 1.1);
}

TEST(Tiling, TheRunsThatLeaveARepeatComeIntoTheNext) {
  const Workshop shop;
  shop.must("patina age --base limestone --tile 2m --resolution 160 --streak-width 1cm -o out/" + blotches +
            "\noiiotool out/tile.surface.exr --ch Y=runoff_runs.Y -o runs.exr");
  const Image runs = decode_image(shop.read("runs.exr"), "");
  ASSERT_EQ(runs.width, 160);
  // A repeat is 128 texels.
  V3f sums(0);
  for (int along = 0; along < 160; ++along) {
    for (int in = 0; in < 32; ++in) {
      sums += V3f(*runs.at(along, in), std::abs(*runs.at(along, in) - *runs.at(along, in + 128)),
                  std::abs(*runs.at(in, along) - *runs.at(in + 128, along)));
    }
  }
  EXPECT_GT(sums.x, 5) << "there are no runs to compare";
  EXPECT_LT(sums.y, sums.x / 20);
  EXPECT_LT(sums.z, sums.x / 20);
}

}  // namespace
}  // namespace patina::test
