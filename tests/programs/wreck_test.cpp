#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

TEST(Wreck, HasItsOpacityInATextureSetUnasked) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o s.exr" + small_bake +
            "\nfor years in 1 60; do patina grow s.exr -o a$years.exr --recipe steel-rust --climate C4 --set gauge=1mm "
            "--years $years; patina export a$years.exr -o maps/; done");
  EXPECT_EQ(shop.must("ls maps | grep opacity | cut -d_ -f1 | sort -u"), "a60\n");
}

TEST(Wreck, ThinSteelRustsAwayAndThickPlateDoesNot) {
  const Workshop shop;
  shop.write("sheet.obj", to_obj(quad({0, 0, 0}, {1, 0, 0}, {0, 0.7F, -0.7F})));
  shop.must("patina preprocess sheet.obj -o sheet.exr" + small_bake);
  Journal journal;
  const auto holes = [&](const std::string& gauge, int years) {
    const Outcome grown = shop.run(fmt::format(
        "patina grow sheet.exr -o a.exr --recipe steel-rust --climate C4 --set gauge={}mm --years {}", gauge, years));
    EXPECT_THAT(grown.err, testing::HasSubstr("a sheet of " + gauge + " mm"));
    shop.must("patina export a.exr -o maps/ --textures opacity");
    std::vector<bool> found;
    for (const float opacity : read_image(shop / "maps/a_opacity.png", journal).values) found.push_back(opacity < 0.5F);
    return found;
  };
  EXPECT_THAT(holes("25", 60), testing::Each(false));
  std::vector<bool> before = holes("1", 2);
  EXPECT_THAT(before, testing::Each(false));
  for (const int years : {20, 40, 150}) {
    const std::vector<bool> now = holes("1", years);
    EXPECT_TRUE(std::ranges::equal(before, now, std::less_equal())) << years;
    before = now;
  }
  EXPECT_GT(std::ranges::count(before, true), 0.8 * static_cast<double>(before.size()));
  EXPECT_LE(shop.inspect("a.exr")["loss"]["max_um"], 1000);
}

TEST(Wreck, PeelingPaintStandsOffInFlakesWithinTheBudget) {
  const Workshop shop;
  shop.write("sheet.obj", to_obj(quad({0, 0, 0}, {0.5F, 0, 0}, {0, 0.5F, 0})));
  shop.must("patina preprocess sheet.obj -o sheet.exr" + small_bake);
  const auto depth_m = [&](int years) {
    shop.must(
        fmt::format("patina grow sheet.exr -o a.exr --recipe painted-steel --climate C4 --years {}\n"
                    "patina export a.exr -o a.glb --max-triangles 5000\n"
                    "patina preprocess a.glb -o back.exr --resolution 32 --maps incline",
                    years));
    return shop.inspect("back.exr")["size_m"][2].get<double>();
  };
  EXPECT_LT(depth_m(0), 0.001);
  EXPECT_GT(depth_m(30), 0.004);
  shop.expect_refusal("patina export a.exr -o maps/ --max-triangles 5000", 2, ".glb or a USD");
}

}  // namespace
}  // namespace patina::test
