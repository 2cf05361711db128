#include <numeric>

#include "patina/maps/thickness_map.h"
#include "workshop.h"

namespace patina::test {
namespace {

TEST(Presets, EveryRecipeChangesTheSurfaceWithNoWarningAndTakesDust) {
  const Workshop shop;
  shop.must("patina preprocess \"$MODELS/sphere.obj\" -o surface.exr --resolution 512 --rays 1");
  const auto grow = [&](const std::string& flags) {
    shop.must("patina grow surface.exr -o aged.exr --strict " + flags);
    Journal journal;
    return read_thickness_map(shop / "aged.exr", journal);
  };
  const auto total_um = [](const ThicknessMap& map) {
    double sum = 0;
    for (const Layer& layer : map.layers)
      sum += std::accumulate(layer.thickness_um.begin(), layer.thickness_um.end(), 0.0);
    return sum;
  };
  for (const auto& file : std::filesystem::directory_iterator(source_path("presets/recipes"))) {
    const std::string recipe = file.path().stem();
    SCOPED_TRACE(recipe);
    const ThicknessMap old = grow("--recipe " + recipe + "+dust");
    EXPECT_EQ(old.header.stacks.at(0).layers.back(), "dust");
    // Heat and dust come at once. Every other recipe takes years.
    const bool is_timeless = recipe == "steel-tempered" || recipe == "dust";
    const std::string bare = recipe == "dust" ? "--base steel" : "--base steel --recipe dust";
    const std::string before = is_timeless ? bare : "--years 0 --recipe " + recipe + "+dust";
    EXPECT_NE(total_um(old), total_um(grow(before)));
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
