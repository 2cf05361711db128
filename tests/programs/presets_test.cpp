#include "patina/maps/thickness_map.h"
#include "workshop.h"

namespace patina::test {
namespace {

TEST(Presets, EveryRecipeGrowsLayersWithNoWarningAndTakesDust) {
  const Workshop shop;
  shop.must("patina preprocess \"$MODELS/sphere.obj\" -o surface.exr --resolution 512 --rays 1");
  for (const auto& file : std::filesystem::directory_iterator(source_path("presets/recipes"))) {
    const std::string recipe = file.path().stem();
    SCOPED_TRACE(recipe);
    shop.must("patina grow surface.exr -o aged.exr --strict --recipe " + recipe + "+dust");
    Journal journal;
    const ThicknessMap map = read_thickness_map(shop / "aged.exr", journal);
    const auto is_there = [](const Layer& layer) { return std::ranges::max(layer.thickness_um) > 0; };
    EXPECT_GE(std::ranges::count_if(map.layers, is_there), recipe == "dust" ? 1 : 2);
    EXPECT_EQ(map.header.stacks.at(0).layers.back(), "dust");
  }
}

TEST(Presets, LimestoneIsStainedOnlyByCopperAboveIt) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr --resolution 128 --rays 16");
  const auto stain_um = [&](const std::string& above) {
    shop.must("patina grow surface.exr -o aged.exr --recipe limestone --years 20 --part Ball=" + above);
    Journal journal;
    return std::ranges::max(read_thickness_map(shop / "aged.exr", journal).find_layer("copper-stain")->thickness_um);
  };
  EXPECT_GT(stain_um("copper"), 0.3F);
  EXPECT_EQ(stain_um("zinc"), 0);
}

}  // namespace
}  // namespace patina::test
