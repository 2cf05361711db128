#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

TEST(Inspect, WeighsLayersByAreaForTheWholeAndForEachPart) {
  const Workshop shop;
  // The small floor has as many texels as the large one, and a quarter of its area.
  shop.write("floors.obj", to_obj(combined({floor(1, 1, "Small"), floor(2, 0, "Large")})));
  shop.must(
      "patina preprocess floors.obj -o surface.exr --maps incline --resolution 64\n"
      "patina grow surface.exr -o aged.exr --base copper coat --layer soot --thickness 10um --where 'y > 0.5'");
  const nlohmann::json map = shop.inspect("aged.exr");
  EXPECT_NEAR(map["area_m2"], 5, 0.01);
  EXPECT_NEAR(map["layers"][0]["mean_um"], 2, 0.01);
  EXPECT_NEAR(map["layers"][0]["covered_share"], 0.2, 0.001);
  for (const nlohmann::json& part : map["parts"]) {
    const bool is_sooty = part["object"] == "Small";
    EXPECT_NEAR(part["layers"][0]["mean_um"], is_sooty ? 10 : 0, 1e-4);
    EXPECT_EQ(part["colour"]["lab"][0] < 40, is_sooty);
  }
  EXPECT_THAT(shop.must("patina inspect aged.exr"), testing::ContainsRegex("soot +2.000 +10.000 +20.0%"));
}

TEST(Inspect, GivesTheLossWithItsLowAndHighCase) {
  const Workshop shop;
  shop.bake_and_grow();
  const nlohmann::json loss = shop.inspect("aged.exr")["loss"];
  const double mean = loss["mean_um"];
  EXPECT_GT(mean, 1);
  EXPECT_NEAR(loss["low_um"], 0.667 * mean, 0.001 * mean);
  EXPECT_NEAR(loss["high_um"], 1.5 * mean, 0.001 * mean);
}

TEST(Inspect, SaysHowASurfaceMapWasMadeAndDrawsIt) {
  const Workshop shop;
  shop.bake_and_grow();
  const nlohmann::json map = shop.inspect("surface.exr");
  EXPECT_EQ(map["parameters"]["rays"], "16");
  EXPECT_NEAR(map["channels"]["incline.Y"]["max"], 1, 1e-3);

  shop.must("patina inspect surface.exr -o sheet.png --channels incline --panel-size 200");
  Journal journal;
  const Image sheet = read_image(shop / "sheet.png", journal);
  // The ball's chart is at the bottom left. Its underside is blue, and its top is red.
  EXPECT_GT(sheet.rgba(66, 228).z, sheet.rgba(66, 228).x + 0.2F);
  EXPECT_GT(sheet.rgba(66, 156).x, sheet.rgba(66, 156).z + 0.2F);
  shop.expect_refusal("patina inspect surface.exr -o other.png --channels inclin", 1, "did you mean 'incline'");
}

}  // namespace
}  // namespace patina::test
