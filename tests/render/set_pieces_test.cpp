#include <gmock/gmock.h>

#include "sitting.h"

namespace patina::test {
namespace {

/// A black ball in front of a wall, which faces +Z.
struct BallAndWall : Sitting {
  BallAndWall()
      : Sitting(combined({sphere({0, 0, 2}, 1, 48, "Ball"),
                          as_occluder(quad({-50, -50, 0}, {100, 0, 0}, {0, 100, 0}, "Wall"))}),
                lambert_grey(0)) {
    options.light.transparent = true;
    options.size = {8, 8};
    options.samples = 256;
  }
};

TEST(ShadowCatcher, OfAnyShapeLosesTheShareOfTheSkyThatTheModelHides) {
  BallAndWall scene;
  scene.options.light.shadow_catchers = {"wall"};
  scene.look({3, 0, 0.5}, {0, 0, 0}, 5000);
  // A ball of radius r at a height h hides (r / h)² of the light from the point beneath it.
  EXPECT_NEAR(channel_mean(scene.still(), 3), 0.25, 0.01);
  EXPECT_EQ(channel_mean(scene.still()), 0);
  scene.options.light.transparent = false;
  EXPECT_NEAR(channel_mean(scene.still()), 0.75, 0.01);
}

TEST(ShadowCatcher, LeavesOutTheShadowsThatThePlateHasAlready) {
  Sitting scene(combined({sphere({0, 1, 90}, 0.1F), as_occluder(wedge(40, 1, 2))}), lambert_grey(0));
  scene.options.light.shadow_catchers = {"Wedge"};
  scene.options.light.no_ground = false;
  scene.options.light.transparent = true;
  scene.light_with_sun(20, 40, 0.3F);
  scene.look({0, 4, 0.1}, {0, 0, 0}, 50);
  EXPECT_LT(channel_mean(scene.still(), 3), 1e-3);
}

TEST(Holdout, HidesTheModelAndLeavesNothingInItsPlace) {
  BallAndWall scene;
  scene.options.light.holdouts = {"W*"};
  scene.look({0, 0, 9}, {0, 0, 0}, 126);
  const Picture front = scene.renderer(WithPasses::yes).still(scene.map);
  EXPECT_NEAR(channel_mean(front.colour, 3), pi / 4, 0.05);
  scene.look({0, 0, -9}, {0, 0, 0}, 126);
  const Picture behind = scene.renderer(WithPasses::yes).still(scene.map);
  EXPECT_THAT(behind.colour.values, testing::Each(0));
  EXPECT_THAT(behind.passes.value_or(Passes()).depth.values, testing::Each(0));
  scene.options.light.holdouts = {"Wal"};
  EXPECT_THAT(error_of([&] { scene.still(); }), testing::HasSubstr("Wall"));
}

}  // namespace
}  // namespace patina::test
