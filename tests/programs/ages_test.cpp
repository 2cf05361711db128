#include "workshop.h"

namespace patina::test {
namespace {

TEST(EveryAge, IsTheSameFromAMeshAndFromItsFramesOnAnyThreads) {
  const Workshop shop;
  shop.must("patina timelapse ball.obj --years 0:30 --frame-count 7 --keep-maps f --threads 2 -o a/" + small_bake +
            "\npatina export 'f/ball.aged.%04d.exr' --threads 1 -o b/ball.json");
  const auto years = [&](const char* file) { return nlohmann::json::parse(shop.read(file))["sets"][0]["years"]; };
  EXPECT_EQ(years("a/ball.ages.json"), years("b/ball.json"));
  EXPECT_EQ(years("b/ball.json").back(), 30);
  shop.must("oiiotool --fail 0 --diff a/ball.ages_timing_01.png b/ball_timing_01.png");
}

TEST(EveryAge, KeysBothSidesOfARepainting) {
  const Workshop shop;
  shop.must(
      "patina timelapse ball.obj --recipe painted-steel+repainting --set repaint-every=30 --climate marine "
      "--years 0:50 -o ages.json" +
      small_bake);
  EXPECT_THAT(nlohmann::json::parse(shop.read("ages.json"))["sets"][0]["years"].get<std::vector<double>>(),
              testing::Contains(testing::DoubleNear(29.995, 0.005)));
}

TEST(EveryAge, RefusesWhatItCannotHoldBeforeAnyWork) {
  const Workshop shop;
  const std::string command = "patina timelapse ball.obj -o ages.glb ";
  shop.expect_refusal(command + "--years 0", 2, "a range of ages");
  shop.expect_refusal(command + "--frames 3", 2, "holds every age");
  shop.expect_refusal(command + "--texture-format exr", 2, "8 bits a channel");
  shop.bake_and_grow();
  shop.expect_refusal("patina export aged.exr -o ages.json", 2, "give a sequence");
}

TEST(EveryAge, SetsAsideTheKeysThatOnlyAnEarlierSetHad) {
  const Workshop shop;
  const std::string command = "patina timelapse ball.obj -o out/ages.json" + small_bake;
  shop.must(command + " --years 0:60");
  ASSERT_TRUE(shop.has("out/ages_basecolor_02.png"));
  shop.must(command + " --years 0:60 --frame-count 2");
  EXPECT_TRUE(shop.has("out/ages_basecolor_01.png"));
  EXPECT_FALSE(shop.has("out/ages_basecolor_02.png"));
  EXPECT_TRUE(shop.has("out/ages_basecolor_02.png.stale"));
}

}  // namespace
}  // namespace patina::test
