#include "patina/maps/body.h"
#include "sitting.h"

namespace patina::test {
namespace {

/// A black sheet of 1 mm that faces +Z.
struct RustingSheet : Sitting {
  explicit RustingSheet(Mesh shape) : Sitting(std::move(shape), lambert_grey(0)) {
    surface.channels[body_channel].assign(surface.site_count(), 0);
    map.header.stacks[0].gauge_um = 1000;
    options.samples = 16;
  }

  ThicknessMap at(float loss_um) const {
    ThicknessMap aged = map;
    std::ranges::fill(aged.loss_um, loss_um);
    return aged;
  }
};

TEST(RustThrough, TheSkyShowsThroughHolesInAStillAndInASequenceAlike) {
  RustingSheet sheet(quad({-1, -1, 0}, {2, 0, 0}, {0, 2, 0}));
  sheet.look({0, 0, 10}, {0, 0, 0}, 190);
  std::map<int, Image> frames;
  sheet.renderer().sequence(
      std::array{100, 400, 200, 1000}, [&](int frame) { return sheet.at(static_cast<float>(frame)); },
      [&](int frame, Picture picture) { frames[frame] = std::move(picture.colour); });
  EXPECT_NEAR(channel_mean(frames[200]), 0, 1e-3);
  EXPECT_NEAR(channel_mean(frames[400]), holed_share(0.8F), 0.06);
  EXPECT_NEAR(channel_mean(frames[1000]), 1, 1e-3);
  EXPECT_LT(rms_difference(frames[400], sheet.renderer().still(sheet.at(400)).colour), 0.01);
}

TEST(RustThrough, AFrameIsTheSameAloneAndAmongOthersAndAgreesWithAStill) {
  Sitting drum(cylinder({0, 0, 0}, 2, 4), lambert_grey(0.6F));
  drum.surface.channels[body_channel].assign(drum.surface.site_count(), 0);
  drum.map.header.stacks[0].gauge_um = 1000;
  drum.options.light = {};
  drum.options.size = {96, 96};
  drum.options.samples = 4;
  const auto at = [&](int frame) {
    ThicknessMap aged = drum.map;
    std::ranges::fill(aged.loss_um, 200 + 20.0F * frame);
    return aged;
  };
  const auto film = [&](const std::vector<int>& frames) {
    std::map<int, Image> pictures;
    drum.renderer().sequence(frames, at,
                             [&](int frame, Picture picture) { pictures[frame] = std::move(picture.colour); });
    return pictures;
  };
  const std::map<int, Image> whole = film({2, 4, 8, 12, 16});
  for (const std::vector<int>& chunk : {std::vector{12}, {2, 8, 16}}) {
    for (const auto& [frame, picture] : film(chunk)) EXPECT_EQ(picture.values, whole.at(frame).values) << frame;
  }
  const Image still = drum.renderer().still(at(12)).colour;
  EXPECT_NEAR(channel_mean(whole.at(12)) / channel_mean(still), 1, 0.01);
  EXPECT_LT(rms_difference(whole.at(12), still), rms_difference(whole.at(4), still) / 1.5);
}

TEST(RustThrough, SunlightFallsThroughHoles) {
  RustingSheet yard(combined({floor(2, 3, "Roof"), as_occluder(floor(8))}));
  yard.options.light.shadow_catchers = {"Floor"};
  yard.light_with_sun(0, 89.5F);
  yard.options.light.transparent = true;
  yard.look({0, 2, 0.01}, {0, 0, 0}, 40);
  const auto shadow = [&](float loss_um) { return channel_mean(yard.renderer().still(yard.at(loss_um)).colour, 3); };
  EXPECT_NEAR(shadow(0), 1, 0.02);
  EXPECT_NEAR(shadow(400), 1 - holed_share(0.8F), 0.07);
}

TEST(Ground, KeepsTheThinShadowOfAWireThatIsOutOfView) {
  Sitting yard(combined({quad({-0.01F, 2, -3}, {0.02F, 0, 0}, {0, 0, 6}, "Wire"),
                         quad({5, 0, 5}, {0.1F, 0, 0}, {0, 0, 0.1F}, "Peg")}),
               lambert_grey(0));
  yard.light_with_sun(0, 89.9F);
  yard.options.light.no_ground = false;
  yard.options.light.transparent = true;
  yard.options.size = {64, 64};
  yard.options.samples = 64;
  yard.look({0, 1, 0.001}, {0, 0, 0}, 36);
  const Image picture = yard.renderer().still(yard.map).colour;
  const auto shadow_at = [&](int x) { return picture.at(x, 32)[3]; };
  float width_m = 0;
  for (int x = 0; x < 64; ++x) width_m += shadow_at(x) / 64;
  EXPECT_NEAR(width_m, 0.02, 0.004);
  EXPECT_GT(shadow_at(32), 3 * shadow_at(36));
}

TEST(Relief, ASequenceHasTheOutlineOfAStillWhetherItsCameraMovesOrNot) {
  Sitting ball(sphere({0, 0, 0}, 0.1F), lambert_grey(0.2F));
  ball.options.light.transparent = true;
  ball.options.samples = 16;
  ball.look({0, 0, 20}, {0, 0, 0}, 2400);
  const ThicknessMap swollen = ball.crusted([](float) { return 30'000; });
  const double still = channel_mean(ball.renderer().still(swollen).colour, 3);
  for (const std::optional<int> turntable : {std::optional<int>(), std::optional(8)}) {
    ball.options.camera.turntable_frames = turntable;
    ball.renderer().sequence(
        std::array{1, 2}, [&](int) { return ThicknessMap(swollen); },
        [&](int, const Picture& picture) { EXPECT_NEAR(channel_mean(picture.colour, 3) / still, 1, 0.01); });
  }
}

}  // namespace
}  // namespace patina::test
