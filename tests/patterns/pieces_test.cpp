#include <gmock/gmock.h>

#include <set>

#include "patina/core/presets.h"
#include "patina/patterns/piece_layout.h"
#include "support/scratch.h"
#include "wall_sites.h"

namespace patina::test {
namespace {

PieceLayout layout_named(const std::string& name) {
  Journal journal;
  return piece_layout_from(read_toml(find_preset("layout", name), journal));
}

WallImage laid_out(const PieceLayout& layout, WallSites wall, Lanes PieceDetail::*figure) {
  wall.frame.pieces =
      std::make_shared<PieceField>(std::make_shared<LayoutPattern>(layout, 1), std::vector<FlatFace>{{{0, 0, 1}}},
                                   PieceExtent::everywhere, wall.frame.down);
  WallImage image{wall.side};
  wall.sites().for_each_run(
      0, wall.areas_m2.size(),
      [&](std::size_t first, std::size_t, const Patches&, const std::optional<PieceDetail>& detail) {
        image.set(first, detail.value_or(PieceDetail()).*figure);
      });
  return image;
}

TEST(Pieces, APlainBondHasTheShareOfMortarThatItsSizesGive) {
  const double expected = 1 - 215.0 / 225 * 65 / 75;
  for (const int texels : {4, 30, 64, 200})
    EXPECT_NEAR(laid_out({}, {texels, 0.9F}, &PieceDetail::joint).mean(), expected, 0.012) << texels;
}

TEST(Pieces, CoursesAreLevelAndBreakJoint) {
  const WallImage joints = laid_out({}, {180, 0.9F}, &PieceDetail::joint);  // 5 mm a texel
  EXPECT_GT(joints.correlation(45, 0), 0.95);
  EXPECT_GT(joints.correlation(0, 30), 0.95);
  EXPECT_LT(joints.correlation(0, 15), 0.85);
}

TEST(Pieces, NoTwoAreAlike) {
  const WallImage pieces = laid_out({}, {180, 0.9F}, &PieceDetail::piece);
  std::set<long> values;
  for (int site = 0; site < 180 * 180; ++site) values.insert(std::lround(pieces.values[site] * 1e5F));
  EXPECT_EQ(values.size(), 6 * 4 + 6 * 5);
}

TEST(Pieces, EachPresetHasTheSameJointsOnACoarseMapAndKeepsItsMeans) {
  for (const std::string& name : preset_names("layout")) {
    const PieceLayout layout = layout_named(name);
    const auto side_m = static_cast<float>(6 * layout.width.metres);
    EXPECT_LT(laid_out(layout, {64, side_m}, &PieceDetail::joint)
                  .error_beside(laid_out(layout, {256, side_m}, &PieceDetail::joint)),
              0.25)
        << name;
    for (Lanes PieceDetail::*factor : {&PieceDetail::shadow, &PieceDetail::lodging})
      EXPECT_NEAR(laid_out(layout, {128, 41 * side_m, true}, factor).mean(), 1, 0.04) << name;
    EXPECT_EQ(piece_layout_toml(piece_layout_from(parse_toml(piece_layout_toml(layout), name))),
              piece_layout_toml(layout));
  }
}

TEST(Pieces, WaterDripsFromTheJointAboveAndNotFromThatBelow) {
  const WallImage drips = laid_out({}, {180, 0.9F}, &PieceDetail::below_joint);
  std::array<float, 15> rows{};
  for (int site = 0; site < 180 * 180; ++site) rows[site / 180 % 15] += drips.values[site];
  EXPECT_GT(rows[2], 5 * rows[12]);
}

TEST(Pieces, AMistakeNamesItsLine) {
  const auto error = [](const std::string& text) {
    return error_of([&] { piece_layout_from(parse_toml("length = '20cm'\nwidth = '5cm'\n" + text, "tiles.toml")); });
  };
  EXPECT_THAT(error("joints = '1cm'"), testing::ContainsRegex("tiles.toml:3: .*joint"));
  EXPECT_THAT(error("joint = '4cm'"), testing::HasSubstr("over half"));
  EXPECT_THAT(error("rim = [1, 0, 1]"), testing::HasSubstr("from 0.01"));
}

}  // namespace
}  // namespace patina::test
