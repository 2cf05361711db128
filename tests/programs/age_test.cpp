#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

TEST(Age, GivesTheSameFilesAsTheStagesRunByHandOnAnotherCountOfThreads) {
  const Workshop shop;
  const std::string growth = " --recipe copper --climate marine --years 9 --seed 3";
  EXPECT_EQ(shop.must("patina age ball.obj -o all/ --threads 2" + small_bake + growth + small_picture),
            "all/ball.aged.glb\nall/ball.aged.png\n");
  shop.must("patina-preprocess ball.obj -o hand/ball.surface.exr --threads 1" + small_bake);
  shop.must("patina-grow hand/ball.surface.exr -o hand/ball.aged.exr --threads 1" + growth);
  shop.must("patina-render hand/ball.aged.exr -o hand/ball.aged.png --threads 1" + small_picture);
  shop.must("patina-export hand/ball.aged.exr -o hand/ball.aged.glb --threads 1");
  EXPECT_EQ(shop.run("diff -r all hand").out, "");
}

TEST(Age, WritesANamedPictureLastWithTheRestBesideIt) {
  const Workshop shop;
  shop.must("patina age ball.obj -o 'côté jardin/vue 1.png' --manifest done.json" + small_bake + small_picture);
  EXPECT_EQ(nlohmann::json::parse(shop.read("done.json"))["outputs"].back()["path"], "côté jardin/vue 1.png");
  EXPECT_TRUE(shop.has("côté jardin/vue 1.aged.glb"));
}

TEST(Age, TakesOperatorsAndAMovedFolderStillWorks) {
  const Workshop shop;
  shop.must("patina age ball.obj -o out --no-picture --no-glb" + small_bake +
            " --base copper coat --layer cuprite --thickness 1um coat --layer wax --thickness 2um\n"
            "mv out moved && rm ball.obj");
  const nlohmann::json layers = shop.inspect("moved/ball.aged.exr")["layers"];
  ASSERT_EQ(layers.size(), 2U);
  EXPECT_NEAR(layers[0]["mean_um"].get<double>() + layers[1]["mean_um"].get<double>(), 3, 1e-5);
  shop.must("patina render moved/ball.aged.exr -o picture.png" + small_picture);
}

TEST(Age, RefusesWhatOnlyASequenceOrAFolderOfTexturesCouldUse) {
  const Workshop shop;
  shop.must("cp ball.obj 50%dark.obj");
  shop.expect_refusal("patina age 50%dark.obj -o out/", 2, "frame pattern");
  shop.expect_refusal("patina age ball.obj -o out/ --years 0:9", 2, "timelapse");
  shop.expect_refusal("patina age ball.obj -o out/ --packing unreal", 2, "is for a folder of textures");
}

TEST(Age, FindsAMistakeThatDependsOnTheAgeBeforeItBakes) {
  const Workshop shop;
  const std::string flags = " --resolution 32 --streak-width 0.001mm --base copper";
  shop.expect_refusal("patina age ball.obj -o out/" + flags, 1, "streak");  // which only the bake can say
  shop.expect_refusal("patina age ball.obj -o out/ --years 9" + flags, 2, "is only a material");
  shop.expect_refusal("patina timelapse ball.obj -o f.%02d.png --years 0:9" + flags, 2, "is only a material");
}

TEST(Age, TurnsLibertyGreen) {
  if (!real_meshes()) GTEST_SKIP() << "PATINA_TEST_MESHES is not set";
  const Workshop shop;
  shop.must(
      "patina age \"$PATINA_TEST_MESHES/statues/liberty.obj\" --recipe copper --years 100 -o out/ "
      "--resolution 200 --size 64x96 --samples 4 --transparent\n"
      "patina grow out/liberty.surface.exr -o young.exr --years 3\n"
      "patina render young.exr -o young.png --size 64x96 --samples 4 --transparent");
  const auto green_share = [&](const std::string& file) {
    Journal journal;
    const Image picture = read_image(shop / file, journal);
    int solid = 0;
    int green = 0;
    for (int y = 0; y < picture.height; ++y) {
      for (int x = 0; x < picture.width; ++x) {
        const V4f pixel = picture.rgba(x, y);
        if (pixel.w <= 0.99F) continue;
        ++solid;
        green += pixel.y > 1.1F * pixel.x ? 1 : 0;
      }
    }
    EXPECT_GT(solid, 500);
    return static_cast<double>(green) / solid;
  };
  EXPECT_GT(green_share("out/liberty.aged.png"), 0.7);
  EXPECT_LT(green_share("young.png"), 0.05);
  EXPECT_LT(shop.inspect("out/liberty.aged.exr")["colour"]["lab"][1].get<double>(), -6);
}

TEST(Patina, ListsEveryPresetAndTheOperators) {
  const Scratch scratch;
  const std::string list = scratch.must("patina list");
  for (const char* folder : {"presets/climates", "presets/recipes", "presets/materials"}) {
    for (const auto& preset : std::filesystem::directory_iterator(source_path(folder))) {
      EXPECT_THAT(list, HasSubstr("  " + preset.path().stem().string() + " "));
    }
  }
  EXPECT_THAT(list, HasSubstr("  corrode "));
}

TEST(Patina, EveryProgramHasHelpWithExamplesAndTheSharedFlags) {
  const Scratch scratch;
  for (const std::string command :
       {"age", "timelapse", "list", "preprocess", "grow", "transfer", "render", "export", "inspect", "wedge", "fit"}) {
    const std::string help = scratch.must("patina " + command + " --help");
    for (const char* word : {"Examples:", "--threads", "--quiet", "--strict"}) EXPECT_THAT(help, HasSubstr(word));
    EXPECT_THAT(scratch.must("patina-" + command + " --version"), testing::StartsWith("patina-" + command + " 1."));
    EXPECT_THAT(scratch.must("patina --help"), HasSubstr("  " + command + " "));
  }
}

}  // namespace
}  // namespace patina::test
