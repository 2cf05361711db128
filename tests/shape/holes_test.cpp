#include "patina/shape/ground_stain.h"
#include "wearing.h"

namespace patina::test {
namespace {

TEST(Holes, OpenAtAQuarterOfTheGaugeAndTakeAllAtTheWholeOfIt) {
  Wearing sheet(upright_sheet(), 1000);
  EXPECT_FALSE(sheet.lose(249).has_holes());
  EXPECT_TRUE(sheet.lose(300).has_holes());
  EXPECT_GT(sheet.holed_area(), 0.01);
  sheet.lose(1000);
  EXPECT_EQ(sheet.holed_area(), 1);
}

TEST(Holes, TakeTheAreaThatTheLossSays) {
  Wearing sheet(upright_sheet(), 1000);
  for (const float loss_um : {300, 350, 400, 450}) {
    sheet.lose(loss_um);
    EXPECT_NEAR(sheet.holed_area(), holed_share(loss_um / 500), 0.06) << loss_um;
  }
}

TEST(Holes, OnlyGrowAndNeverByALeap) {
  Wearing sheet(upright_sheet(), 1000, 64);
  std::vector<bool> before(sheet.surface.site_count());
  for (int step = 0; step <= 150; ++step) {
    sheet.lose([&](const V3f& at) { return (100 + 6.0F * step) * (1.5F - at.y / 2); });
    const std::vector<bool> now = sheet.holes();
    std::size_t opened = 0;
    for (std::size_t i = 0; i < now.size(); ++i) {
      ASSERT_TRUE(now[i] || !before[i]) << step;
      opened += now[i] && !before[i];
    }
    EXPECT_LT(opened, now.size() / 8) << step;
    before = now;
  }
}

TEST(Holes, APieceThatIsCutLooseGoesAndOneOnANeckStays) {
  Wearing sheet(upright_sheet(), 1000);
  const auto left_inside = [&](float neck_m) {
    sheet.lose([&](const V3f& at) {
      const bool is_in_ring = std::abs((at - V3f(0.5F, 0.5F, 0)).length() - 0.13F) < 0.02F;
      return is_in_ring && !(at.y > 0.5F && std::abs(at.x - 0.5F) < neck_m) ? 1000.0F : 0.0F;
    });
    return !sheet.shape->is_hole(0, {0.02F, 0.5F});
  };
  ASSERT_LT((sheet.position({0, {0.02F, 0.5F}}) - V3f(0.5F, 0.5F, 0)).length(), 0.05F);
  EXPECT_TRUE(left_inside(0.02F));
  EXPECT_FALSE(left_inside(0));
}

TEST(Holes, AShredGoesAndABroadStripStays) {
  Wearing sheet(upright_sheet(), 1000, 256);
  const auto stands_at = [&](float width_m) {
    sheet.lose([&](const V3f& at) { return at.y < 0.2F || std::abs(at.x - 0.5F) < width_m / 2 ? 380.0F : 1000.0F; });
    const std::vector<bool> holes = sheet.holes();
    std::size_t left = 0;
    for (Site site = 0; site < holes.size(); ++site)
      left += !holes[site] && sheet.surface.channel("position.Y")[site] > 0.3F;
    return static_cast<double>(left) / holes.size() / (0.7 * width_m);
  };
  EXPECT_GT(stands_at(0.3F), 0.5);
  EXPECT_LT(stands_at(0.016F), 0.05);
}

TEST(Holes, APaneLosesAboutTheShareThatIsBroken) {
  Wearing pane(upright_sheet(), 0);
  pane.map.header.materials["glass"] = load_material("glass", pane.journal).resolved;
  pane.map.header.stacks[0] = {"glass", false, {}};
  for (const float broken : {0.1F, 0.25F, 0.4F}) {
    double area = 0;
    for (pane.map.header.seed = 0; pane.map.header.seed < 8; ++pane.map.header.seed) {
      Structure{.broken = broken, .cracked = 1}.record(pane.map.header.parameters, "glass");
      pane.lose(0);
      area += pane.holed_area() / 8;
    }
    EXPECT_NEAR(area, broken, 0.07);
  }
}

TEST(Holes, AWallThatHasLostItsSillStaysAndAsLargeAPieceHighUpGoes) {
  Wearing sheet(upright_sheet(), 1000);
  sheet.lose([](const V3f& at) {
    return std::abs(at.x - 0.5F) < 0.15F && std::abs(std::abs(at.y - 0.5F) - 0.25F) < 0.15F ? 0.0F : 1000.0F;
  });
  std::array<int, 2> left{};
  const std::vector<bool> holes = sheet.holes();
  for (Site site = 0; site < holes.size(); ++site)
    left[sheet.surface.channel("position.Y")[site] > 0.5F] += !holes[site];
  EXPECT_NEAR(left[0] / static_cast<double>(holes.size()), 0.09, 0.015);
  EXPECT_EQ(left[1], 0);
}

TEST(Holes, LeaveNoSpecksWhereACoarseMapHasNothingStanding) {
  Wearing sheet(upright_sheet(), 1000, 32);
  sheet.lose([](const V3f& at) { return at.y < 0.3F ? 0.0F : 800.0F; });
  for (int i = 0; i < 40'000; ++i) {
    const int row = i / 200;
    const SurfacePatch patch{static_cast<std::uint32_t>(i % 2), V2f(i % 200, row) / 200};
    if (patch.weights.x + patch.weights.y > 1 || sheet.position(patch).y < 0.5F) continue;
    ASSERT_TRUE(sheet.shape->is_hole(patch.triangle, patch.weights)) << i;
  }
}

TEST(Holes, APaneFallsWhenItsFrameHasGone) {
  Wearing window(combined({upright_sheet("Frame"), quad({0.4F, 0.4F, 0.002F}, {0.2F, 0, 0}, {0, 0.2F, 0}, "Pane")}),
                 1000);
  window.map.header.stacks[1].gauge_um = 0;
  const auto round_it = [](float loss_um) {
    return [=](const V3f& at) { return (at - V3f(0.5F, 0.5F, 0)).length() < 0.25F ? loss_um : 0; };
  };
  EXPECT_FALSE(window.lose(round_it(300)).is_hole(2, V2f(0.3F)));
  EXPECT_TRUE(window.lose(round_it(1000)).is_hole(2, V2f(0.3F)));
}

TEST(Holes, FarOffLeaveAFittingWholeAndWhatItCarries) {
  Wearing van(combined({upright_sheet("Door"), quad({1, 0.8F, 0}, {0.2F, 0, 0}, {0, 0.1F, 0}, "Arm"),
                        quad({1.2F, 0.75F, 0}, {0.2F, 0, 0}, {0, 0.2F, 0}, "Mirror")}),
              1000);
  van.map.header.stacks[1].gauge_um = 0;
  const WornShape& shape = van.lose([](const V3f& at) { return at.x < 0.2F ? 500.0F : 0; });
  ASSERT_TRUE(shape.has_holes(0));
  EXPECT_FALSE(shape.has_holes(1));
  EXPECT_FALSE(shape.is_hole(4, V2f(0.3F)));
}

TEST(Holes, AFoldOutlastsItsPanelButNotInItsSillAndGlassLosesShards) {
  Wearing van(combined({upright_sheet("Side"), quad({0, 1, 0}, {1, 0, 0}, {0, 1, 0}, "Pane")}), 1000);
  van.map.header.materials["glass"] = load_material("glass", van.journal).resolved;
  van.map.header.stacks[1] = {"glass", false, {}};
  Structure{.broken = 0.6F, .cracked = 1}.record(van.map.header.parameters, "glass");
  van.surface.header.curvature_radius_m = 0.01;
  std::vector<float>& curvatures = van.surface.channels["curvature.Y"] = van.surface.channel("position.X");
  for (float& value : curvatures) value = value < 0.5F ? 50 : 0;
  van.lose([](const V3f& at) { return at.y < 1 ? 500.0F : 0; });
  const std::vector<bool> holes = van.holes();
  std::array<std::vector<bool>, 5> places;
  for (Site site = 0; site < holes.size(); ++site) {
    const float y = van.surface.channel("position.Y")[site];
    const int fold = y > 0.36F ? 0 : y < 0.12F ? 3 : 4;
    places[van.surface.parts[site] == 1 ? 2 : curvatures[site] > 0 ? fold : 1].push_back(holes[site]);
  }
  const auto share = [&](int i) { return static_cast<double>(std::ranges::count(places[i], true)) / places[i].size(); };
  EXPECT_LT(share(0), 0.02);
  EXPECT_GT(share(1), 0.4);
  EXPECT_GT(share(2), 0.3);
  EXPECT_GT(share(3), 0.2);
}

TEST(Holes, TheCutOutAndWhatRemainsAgreeWithTheRays) {
  Wearing sheet(upright_sheet(), 2000);
  const auto patches = [&] {
    std::vector<SurfacePatch> all;
    for (Site site = 0; site < sheet.surface.site_count(); site += 3)
      all.emplace_back(sheet.evaluator->patch_of(site)).footprint_m = 1e-4F;
    return all;
  }();
  sheet.lose(300);
  double sum_um = 0;
  for (const SurfacePatch& patch : patches) sum_um += sheet.shape->remaining_um(patch);
  EXPECT_NEAR(sum_um / static_cast<double>(patches.size()), 2000 - 2 * 300, 60);

  const WornShape& shape = sheet.lose(900);
  std::vector<PatchShade> shades(patches.size());
  shape.shader().shade(patches, shades);
  shape.wear(patches, shades);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const bool is_hole = shape.is_hole(patches[i].triangle, patches[i].weights);
    ASSERT_EQ(shades[i].source.alpha < 0.5F, is_hole) << i;
    ASSERT_EQ(shape.remaining_um(patches[i]) == 0, is_hole) << i;
  }
}

TEST(Body, LosesNoMoreThanItHadAndAHollowOneIsDryInsideButForItsFoot) {
  Wearing drum(cylinder({0, 0, 0}, 0.3F, 1), 1000, 32);
  std::ranges::fill(drum.surface.channels[body_channel], 600.0F);
  std::ranges::fill(drum.map.loss_um, 200.0F);
  EXPECT_NEAR(Body(drum.surface, drum.map.header).consumption(0, drum.map.loss_um), 400.0 / 600'000, 1e-6);
  drum.map.header.stacks[0].is_hollow = true;
  const std::vector<float>& heights = drum.surface.channel("position.Y");
  const auto consumption = [&](auto height) {
    return Body(drum.surface, drum.map.header).consumption(height - heights.begin(), drum.map.loss_um);
  };
  EXPECT_NEAR(consumption(std::ranges::max_element(heights)), 0.24, 1e-6);
  EXPECT_NEAR(consumption(std::ranges::min_element(heights)), 0.64, 1e-6);
  std::ranges::fill(drum.map.loss_um, 5000.0F);
  limit_loss(drum.surface, drum.map);
  EXPECT_THAT(drum.map.loss_um, testing::Each(1000));
  EXPECT_NEAR(holed_share(consumption_at(0.3F)), 0.3, 1e-5);
}

TEST(Holes, StainTheGroundBelowThemAlone) {
  Wearing wall(upright_sheet(), 1000);
  EXPECT_TRUE(GroundStain(wall.lose(200)).empty());
  const GroundStain stain(wall.lose([](const V3f& at) { return at.x < 0.3F && at.y > 0.2F ? 2000 : 0; }));
  EXPECT_GT(stain.depth_at({0.15F, 0, 0.03F}).z, 0.2);
  EXPECT_EQ(stain.depth_at({0.9F, 0, 0}), V3f(0));
  EXPECT_EQ(stain.depth_at({0.15F, 0, 0.5F}), V3f(0));
}

}  // namespace
}  // namespace patina::test
