#include <sstream>

#include "patina/maps/surface_map.h"
#include "patina/picture/image_files.h"
#include "patina/volume/volume_file.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

/// A wall in the XY plane whose UVs are its x and y, with the material "Tile" of wall.mtl.
constexpr std::string_view textured_wall =
    "mtllib wall.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl Tile\n"
    "f 1/1 2/2 3/3 4/4\n";
constexpr std::string_view bake_wall = "patina-preprocess wall.obj -o wall.exr --resolution 32 --maps exposure";

void bake_plain_wall(const Scratch& scratch) {
  scratch.write("wall.obj", to_obj(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0})));
  scratch.must(std::string(bake_wall));
}

/// The first three channels of a pixel from 0 to 1, in what `oiiotool --dumpdata` printed. Rows count from the top.
V3f dumped_pixel(const std::string& dump, const std::string& file, int x, int y) {
  const std::size_t start = dump.find(fmt::format("Pixel ({}, {}):", x, y), dump.find(file));
  std::string line = dump.substr(start, dump.find('\n', start) - start);
  line.erase(0, line.find_last_of(":(") + 1);
  V3f pixel(0);
  std::istringstream(line) >> pixel.x >> pixel.y >> pixel.z;
  return pixel;
}

MATCHER_P2(IsWithin, tolerance, expected, "") {
  return arg.equalWithAbsError(expected, tolerance);
}

TEST(Export, AnAsymmetricPatternComesBackRightInAnIndependentReader) {
  const Scratch scratch;
  scratch.write("wall.obj", textured_wall);
  scratch.write("wall.mtl", "newmtl Tile\nKd 1 1 1\nPr 0.4\nmap_Kd colour.png\nnorm normal.png\n");
  // Orange at the top left, on mid-grey. The normals lean to the right and up.
  scratch.must(
      "oiiotool --pattern constant:color=.502,.502,.502 32x32 3 --fill:color=.8,.4,0 8x16+0+0 -d uint8 -o colour.png "
      "--pattern constant:color=.6,.7,.9472 32x32 3 -d uint8 -o normal.png");
  scratch.must(std::string(bake_wall));
  // Soot in the bottom right corner, which is told by position and not by UV.
  const std::string dump = scratch.must(
      "patina-grow wall.exr -o aged.exr coat --layer soot --thickness 20um --where '(x > 0.75) * (y < 0.5)' && "
      "patina-export aged.exr -o png/ && patina-export aged.exr -o exr/ --texture-format exr && "
      "patina-export aged.exr -o unreal/ --packing unreal --texture-format png16 && "
      "oiiotool --info --dumpdata png/* exr/* unreal/*");

  EXPECT_THAT(dumped_pixel(dump, "png/aged_basecolor.png", 3, 4), IsWithin(0.005F, V3f(0.8F, 0.4F, 0)));
  EXPECT_THAT(dumped_pixel(dump, "png/aged_basecolor.png", 3, 27), IsWithin(0.005F, V3f(0.502F)));
  EXPECT_THAT(dumped_pixel(dump, "png/aged_basecolor.png", 28, 4), IsWithin(0.005F, V3f(0.502F)));
  EXPECT_LT(dumped_pixel(dump, "png/aged_basecolor.png", 28, 27).x, 0.25F);
  EXPECT_EQ(dumped_pixel(dump, "png/aged_mask_soot.png", 28, 27).x, 1);
  EXPECT_EQ(dumped_pixel(dump, "png/aged_mask_soot.png", 28, 4).x, 0);
  // Only colour has the sRGB curve, and only in a PNG.
  EXPECT_THAT(dumped_pixel(dump, "exr/aged_basecolor.exr", 3, 4), IsWithin(0.003F, V3f(0.6038F, 0.1329F, 0)));
  EXPECT_THAT(dumped_pixel(dump, "png/aged_orm.png", 3, 4), IsWithin(0.005F, V3f(1, 0.4F, 0)));
  EXPECT_THAT(dumped_pixel(dump, "exr/aged_orm.exr", 3, 4), IsWithin(0.005F, V3f(1, 0.4F, 0)));
  EXPECT_THAT(dumped_pixel(dump, "png/aged_normal.png", 3, 4), IsWithin(0.01F, V3f(0.6F, 0.7F, 0.947F)));
  EXPECT_THAT(dumped_pixel(dump, "unreal/aged_normal.png", 3, 4), IsWithin(0.01F, V3f(0.6F, 0.3F, 0.947F)));
}

TEST(Export, EachMaterialCanKeepItsLayoutAndHaveATextureSet) {
  const Scratch scratch;
  scratch.write("wall.obj", fmt::format("{}v 2 0 0\nv 2 1 0\nusemtl Trim\nf 2/1 5/2 6/3 3/4\n", textured_wall));
  scratch.write("wall.mtl", "newmtl Tile\nKd 1 0 0\nnewmtl Trim\nKd 0 0 1\n");
  const std::string dump = scratch.must(
      std::string(bake_wall) +
      " --texture-sets && patina-grow wall.exr -o aged.exr coat --layer soot --thickness 9um --where 'x > 1.5'"
      " && patina-export aged.exr -o t/ && oiiotool --info --dumpdata t/*");
  EXPECT_THAT(dumped_pixel(dump, "aged_Tile_basecolor.png", 28, 4), IsWithin(0.005F, V3f(1, 0, 0)));
  EXPECT_THAT(dumped_pixel(dump, "aged_Trim_basecolor.png", 3, 4), IsWithin(0.005F, V3f(0, 0, 1)));
  EXPECT_EQ(dumped_pixel(dump, "aged_Trim_mask_soot.png", 28, 4).x, 1);
  EXPECT_FALSE(scratch.has("t/aged_mesh.glb"));
}

TEST(Export, AMissingTextureIsNamedInAWarning) {
  const Scratch scratch;
  scratch.write("wall.obj", textured_wall);
  scratch.write("wall.mtl", "newmtl Tile\nmap_Kd lost_bricks.png\n");
  const Outcome outcome = scratch.run(std::string(bake_wall) +
                                      " && patina-grow wall.exr -o aged.exr coat --layer soot --thickness 1um"
                                      " && patina-export aged.exr -o aged.glb");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::ContainsRegex("warning[^\n]*lost_bricks.png"));
}

TEST(Export, AVolumeHoldsMicrometresAtTheSurface) {
  const Scratch scratch;
  bake_plain_wall(scratch);
  scratch.must(
      "patina-grow wall.exr -o aged.exr --base copper coat --layer cuprite --thickness 8um --where y && "
      "patina-export aged.exr -o aged.vdb");
  const std::vector<float> x{0.5F, 0.5F, 0.5F};
  const std::vector<float> y{0.25F, 0.75F, 0.5F};
  const std::vector<float> z{0, 0, 0.5F};
  Journal journal;
  EXPECT_THAT(sample_volume(scratch / "aged.vdb", "thickness_cuprite", {x, y, z}, {}, journal),
              testing::Pointwise(testing::FloatNear(0.1F), {2, 6, 0}));
}

TEST(Export, AFrameIsTheSameHoweverItIsMadeAndARerunSkipsIt) {
  const Scratch scratch;
  bake_plain_wall(scratch);
  scratch.must(
      "patina-grow wall.exr -o f/aged.%04d.exr --years 0:20 --frame-count 3 --base copper thicken --layer cuprite "
      "--rate 0.1um");
  for (const std::string output : {"/aged.####.glb", "/aged.%04d.mtlx", "/aged.%d.vdb", "/"}) {
    SCOPED_TRACE(output);
    const std::string all = "patina-export f/aged.####.exr -o all" + output;
    const std::string chunk = "patina-export f/aged.%04d.exr --threads 1 -o chunks" + output;
    scratch.must(fmt::format("rm -rf all chunks && {0} && {1} --frames 2 && {1} --frames 1-3x2 && diff -r all chunks",
                             all, chunk));
    EXPECT_THAT(scratch.run("rm $(ls all/*2.* | tail -1) && " + all).err, HasSubstr("skipped 2 of 3"));
    scratch.must("diff -r all chunks");
  }
  EXPECT_TRUE(scratch.has("all/aged_basecolor.0002.png"));
  const std::string again = "patina-export f/aged.%04d.exr -o all/";
  scratch.must("cp f/aged.0001.exr f/aged.0003.exr");
  EXPECT_THAT(scratch.run(again).err, HasSubstr("skipped 2 of 3"));
  EXPECT_THAT(scratch.run(again + " --packing unreal").err, testing::Not(HasSubstr("skipped")));
}

TEST(Export, PackedMasksThatLeaveOutAnEmptyLayerSetAsideTheSetThatTheyReplace) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o s.exr --resolution 32 --maps incline");
  const auto export_masks = [&](const std::string& layers) {
    std::string grow = "patina grow s.exr -o aged.exr --base steel coat --layer a --material dust --thickness 0um";
    for (const char layer : layers) grow += fmt::format(" coat --layer {} --material soot --thickness 1um", layer);
    return shop.must(grow + "\npatina export aged.exr -o t/ --masks-only --pack-masks rgba\nls t | grep 'png$'");
  };
  EXPECT_EQ(export_masks("bcdef"), "aged_masks_b+c+d+e.png\naged_masks_f.png\n");
  EXPECT_EQ(export_masks("bcde"), "aged_masks_b+c+d+e.png\n");
}

TEST(Export, SequenceMistakesAreRefusedBeforeAnythingIsWritten) {
  const Workshop shop;
  bake_plain_wall(shop);
  shop.must("patina-grow wall.exr -o f.%d.exr --years 0:20 --frame-count 2 thicken --layer cuprite --rate 1um");
  shop.expect_refusal("patina-export f.%d.exr -o out/a.vdb", 2, "put %04d");
  shop.expect_refusal("patina-export f.1.exr -o out/a.%d.glb", 2, "needs a pattern");
  shop.expect_refusal("patina-export f.%d.exr -o out/ --texture-name {map}", 2, "add {frame}");
  shop.expect_refusal("patina-export f.%d.exr -o out/ --frames 1-3", 1, "f.3.exr: no such file");
  shop.expect_refusal("patina-export g.%d.exr -o out/", 1, "no file matches");
  shop.expect_refusal("patina-export wall.exr -o out/a.glb", 1, "patina-grow");
}

TEST(Export, ACopperRoofStainsTheWallsThatItsWaterRunsDown) {
  const Workshop shop;
  shop.must(
      "patina-preprocess $MODELS/building.obj -o house.exr --resolution 256 --rays 16 && "
      "patina-grow house.exr -o aged.exr --part 'Roof*=copper' --part 'Wall*=limestone' --climate marine --years 15");
  std::map<std::string, double> stains_um;
  const nlohmann::json report = shop.inspect("aged.exr");
  for (const nlohmann::json& part : report.at("parts")) {
    for (const nlohmann::json& layer : part.at("layers")) {
      if (layer["name"] == "copper-stain") stains_um[part["object"]] = layer["mean_um"];
    }
  }
  // The tower's roof is flush with its walls, and the hall's has eaves.
  EXPECT_GT(stains_um.at("Wall_Tower"), 0.02);
  EXPECT_GT(stains_um.at("Wall_Tower"), 3 * stains_um.at("Wall_South"));
}

TEST(Export, AMarbleBustAtYearZeroHasItsOwnColour) {
  const std::optional<std::filesystem::path> meshes = real_meshes();
  if (!meshes) GTEST_SKIP();
  const std::filesystem::path bust = *meshes / "statues/marble_bust";
  const Scratch scratch;
  scratch.must(
      fmt::format("patina-preprocess '{}' -o bust.exr --resolution 1024 --maps incline && "
                  "patina-grow bust.exr -o new.exr --base marble coat --layer soot --thickness 0um && patina-export "
                  "new.exr -o . --textures basecolor",
                  (bust / "marble_bust_01_1k.gltf").string()));
  Journal journal;
  const Image source = read_image(bust / "textures/marble_bust_01_diff_1k.jpg", journal);
  const Image exported = read_image(scratch / "new_basecolor.png", journal);
  const SurfaceMap surface = read_surface_map(scratch / "bust.exr", journal);
  float worst = 0;
  for (const std::size_t texel : surface.layout->texels) {
    for (std::size_t i = 3 * texel; i < 3 * texel + 3; ++i)
      worst = std::max(worst, std::abs(source.values[i] - exported.values[i]));
  }
  EXPECT_LE(worst * 255, 2.01);
}

}  // namespace
}  // namespace patina::test
