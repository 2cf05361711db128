#include "workshop.h"

namespace patina::test {
namespace {

TEST(Refusal, OfMissingEmptyAndTruncatedMaps) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.must("touch empty.exr; head -c 200 aged.exr >stub.exr; head -c -300 aged.exr >cut.exr");
  for (const std::string command :
       {"grow --recipe dust -o out.exr", "render -o out.png", "export -o out.glb", "inspect"}) {
    shop.expect_refusal("patina " + command + " missing.exr", 1, "missing.exr");
    shop.expect_refusal("patina " + command + " empty.exr", 1, "empty");
    shop.expect_refusal("patina " + command + " stub.exr", 1, "truncated");
    shop.expect_refusal("patina " + command + " cut.exr", 1, "truncated");
  }
}

TEST(Refusal, OfMissingEmptyAndTruncatedMeshes) {
  const Workshop shop;
  shop.must("touch empty.obj; head -c 3000 \"$MODELS/showpiece.glb\" >cut.glb");
  for (const std::string command : {"preprocess -o out.exr", "age -o out/", "timelapse -o out.mp4"}) {
    shop.expect_refusal("patina " + command + " missing.obj", 1, "missing.obj");
    shop.expect_refusal("patina " + command + " empty.obj", 1, "empty");
    shop.expect_refusal("patina " + command + " cut.glb", 1, "cut.glb");
  }
}

TEST(Refusal, OfWrongUsage) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.expect_refusal("patina preprocess ball.obj -o out.exr --resolution 16 --wind-spread 10", 2, "--wind-from");
  const std::string grow = "patina grow surface.exr -o out.exr --base copper ";
  shop.expect_refusal(grow + "coat --layer cuprite --thickness 12", 2, "unit");
  shop.expect_refusal(grow + "coat --layer cuprit --thickness 12um", 2, "did you mean 'cuprite'");
  shop.expect_refusal("patina grwo", 2, "did you mean 'grow'");
  shop.expect_refusal("patina age ball.obj -o out/ --years 0:40", 2, "timelapse");
  shop.expect_refusal("patina timelapse ball.obj -o out.png", 2, "%04d");
  shop.expect_refusal("patina --threads 1 age ball.obj -o out.jpg", 2, ".png");
  shop.expect_refusal("patina age ball.obj -o out/ --colour-space acescg", 2, ".exr");
}

TEST(Refusal, OfALaterStagesMistakeComesBeforeTheBake) {
  const Workshop shop;
  shop.expect_refusal("patina age ball.obj -o out/ --recipe coper", 2, "did you mean 'copper'");
  shop.expect_refusal("patina age ball.obj -o out/ --part 'Roof*=copper'", 2, "Ball");
  shop.expect_refusal("patina age ball.obj -o out/ --env missing.hdr", 1, "missing.hdr");
}

TEST(Refusal, OfAMissingOrChangedSurfaceMap) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.must("mkdir elsewhere; mv surface.* elsewhere");
  shop.expect_refusal("patina render aged.exr -o out.png", 1, "--surface");
  shop.must("patina render aged.exr -o found.png --surface elsewhere/surface.exr" + small_picture);
  shop.must("patina preprocess ball.obj -o surface.exr --resolution 32 --rays 16");
  shop.expect_refusal("patina render aged.exr -o out.png", 1, "changed");
}

TEST(Refusal, ToReplaceAnInput) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.must("ln -s aged.exr alias.exr");
  shop.expect_refusal("patina grow surface.exr -o ./surface.exr --recipe copper", 1, "input");
  shop.expect_refusal("patina grow aged.exr -o surface.exr --recipe dust", 1, "input");
  shop.expect_refusal("patina render alias.exr -o aged.exr" + small_picture, 1, "input");
  shop.expect_refusal("patina export aged.exr -o surface.mesh.glb", 1, "input");
  shop.expect_refusal("patina preprocess surface.mesh.glb -o surface.exr" + small_bake, 1, "input");
}

TEST(Refusal, ToReplaceWhatAnEarlierStageRead) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.must("patina export aged.exr -o asset.glb\npatina render aged.exr -o wear.png" + small_picture);
  shop.must("patina preprocess asset.glb -o again.exr --maps incline --resolution 32");
  shop.must("patina grow again.exr -o worn.exr --mask wear=wear.png coat --layer wax --thickness 1um --where wear");
  shop.expect_refusal("patina export worn.exr -o asset.glb", 1, "the map was made from");
  shop.expect_refusal("patina render worn.exr -o wear.png" + small_picture, 1, "the map was made from");
}

TEST(Refusal, ToReplaceAnOutputWithItsManifest) {
  const Workshop shop;
  for (const char* name : {"./map.exr", "map.mesh.glb"}) {
    shop.expect_refusal(fmt::format("patina preprocess ball.obj -o map.exr --manifest {}", name), 2, "manifest");
  }
}

TEST(Refusal, PastALimitComesWithinCapsOnMemoryAndTime) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer can't start under a cap on memory";
#endif
  const Workshop shop;
  shop.bake_and_grow();
  std::string huge = shop.read("aged.exr");
  using namespace std::string_view_literals;
  const std::string_view attribute = "dataWindow\0box2i\0\x10\0\0\0"sv;
  huge.replace(huge.find(attribute) + attribute.size() + 8, 8, "\0\0\0\x10\0\0\0\x10"sv);
  shop.write("huge.exr", huge);
  shop.write("one.toml", "include = 'other.toml'\n");
  shop.write("other.toml", "include = 'one.toml'\n");

  const std::string capped = "ulimit -v 1500000 -t 10; patina ";
  shop.expect_refusal(capped + "age ball.obj -o out/ --size 16384", 1, "lower --size");
  shop.expect_refusal(capped + "render --swatch copper -o out.png --size 16384", 1, "lower --size");
  const std::string grow = capped + "grow surface.exr --threads 2 -o out.exr ";
  shop.expect_refusal(capped + "inspect huge.exr", 1, "limit");
  shop.expect_refusal(capped + "render aged.exr -o out.png --env huge.exr --threads 2", 1, "huge.exr");
  shop.expect_refusal(capped + "preprocess ball.obj -o out.exr --resolution 100000", 2, "16384");
  shop.expect_refusal(capped + "preprocess ball.obj -o out.exr --resolution 16384 --threads 2", 1, "GB");
  shop.expect_refusal(capped + "render aged.exr -o out.png --size 16000 --threads 2", 1, "GB");
  shop.expect_refusal(grow + "--recipe one.toml", 1, "include");
  shop.expect_refusal(grow + "--recipe copper --years 0:9 --frame-count 999999999", 2, "100000");
  shop.expect_refusal(grow + "--base copper deposit --layer dust --thickness 1mm --particle 0.1nm", 2, "particle");
  shop.expect_refusal(grow + "--base copper polish --where $(yes 1+ | head -50000 | tr -d '\\n')1", 2, "long");
}

}  // namespace
}  // namespace patina::test
