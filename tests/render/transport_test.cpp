#include "sitting.h"

namespace patina::test {
namespace {

TEST(Transport, AConvexGreyUnderAnEvenSkyShowsItsAlbedo) {
  Sitting sitting(unit_ball(), lambert_grey(0.4F));
  sitting.look({0, 0, 5}, {0, 0, 0}, 130);
  EXPECT_NEAR(channel_mean(sitting.still()), 0.4, 0.004);
}

TEST(Transport, AWhiteGrooveVanishesInAFurnace) {
  Sitting sitting(wedge(50, 1, 4), lambert_grey(1));
  sitting.look({0, 5, 0.1}, {0, 0, 0}, 300);
  sitting.options.bounces = 64;
  EXPECT_NEAR(channel_mean(sitting.still()), 1, 0.015);
  sitting.options.bounces = 0;
  EXPECT_LT(channel_mean(sitting.still()), 0.5);
}

TEST(Transport, ARoughAndASmoothMetalShowFresnelsReflectance) {
  for (const float roughness : {0.05F, 0.3F}) {
    Sitting sitting(floor(2), plain_metal(roughness));
    sitting.look({0, 5, 5}, {0, 0, 0}, 400);
    EXPECT_NEAR(channel_mean(sitting.still()), 0.92132, 0.01) << roughness;
  }
}

TEST(Transport, AWallSeesHalfSkyAndHalfGround) {
  // Seen at its top, a tall and narrow wall casts no shadow that matters.
  Sitting sitting(quad({-0.5F, 0, 0}, {1, 0, 0}, {0, 100, 0}), lambert_grey(0.8F));
  sitting.look({0, 99, 5}, {0, 99, 0}, 300);
  sitting.options.light.no_ground = false;
  sitting.options.light.ground = Colour{V3f(0.3F)};
  EXPECT_NEAR(channel_mean(sitting.still()), 0.8 * (1 + 0.3) / 2, 0.006);
}

TEST(Transport, ACoarseBallInTheSunFollowsItsSmoothNormalsToTheTerminator) {
  Sitting sitting(unit_ball(12), lambert_grey(0.5F));
  const V3f sun = sitting.light_with_sun(20, 25);
  sitting.look({0, 0, 5}, {0, 0, 0}, 140);
  const Picture picture = sitting.renderer(WithPasses::yes).still(sitting.map);
  ASSERT_TRUE(picture.passes);
  int grazed = 0;
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 32; ++x) {
      const float* n = picture.passes->normal.at(x, y);
      const float cosine = sun.dot({n[0], n[1], n[2]});
      grazed += cosine > 0.05F && cosine < 0.25F ? 1 : 0;
      EXPECT_NEAR(picture.colour.at(x, y)[1], 0.5 * std::max(cosine, 0.0F), 0.015) << x << ", " << y;
    }
  }
  EXPECT_GT(grazed, 100);
}

TEST(Transport, TheShadowCatchersAlphaIsTheShareOfSkyThatABallHides) {
  Sitting sitting(unit_ball(), lambert_grey(0));
  sitting.options.light.no_ground = false;
  sitting.options.light.transparent = true;
  for (const double aside : {1.2, 2.0, 4.0}) {
    sitting.look({aside, 9, 3}, {aside, -1, 0}, 5000);
    const Image picture = sitting.still();
    EXPECT_NEAR(channel_mean(picture, 3), std::pow(1 + aside * aside, -1.5), 0.004) << aside;
    EXPECT_EQ(channel_mean(picture), 0);
  }
}

TEST(Transport, TheSunsGlintOnMetalLeavesNoFirefliesOnTheGround) {
  Sitting sitting(unit_ball(), plain_metal(0.05F));
  sitting.light_with_sun(0, 40, 0.3F);
  sitting.options.light.no_ground = false;
  sitting.look({2, 9, 3}, {2, -1, 0}, 2000);
  const Image picture = sitting.still();
  const double mean = channel_mean(picture);
  EXPECT_GT(mean, 0.3);
  for (std::size_t i = 1; i < picture.values.size(); i += 4) EXPECT_NEAR(picture.values[i], mean, 0.12 * mean);
}

TEST(Transport, AThinSheetPassesItsShareOfTheLightBehindIt) {
  Sitting sitting(floor(2), lambert_grey(0.8F) + "translucency = 0.25\n");
  const V3f sun = sitting.light_with_sun(0, 60);
  sitting.look({0, -5, 1}, {0, 0, 0}, 400);
  EXPECT_NEAR(channel_mean(sitting.still()), 0.8 * 0.25 * sun.y, 0.003);
  sitting.look({0, 5, 1}, {0, 0, 0}, 400);
  EXPECT_NEAR(channel_mean(sitting.still()), 0.8 * 0.75 * sun.y, 0.006);
}

TEST(Transport, ASolidsWalkKeepsItsColourAndCarriesLightPastTheTerminator) {
  Sitting sitting(unit_ball(), lambert_grey(0.7F) + "translucency = 1\nmean-free-path = '10cm'\n");
  sitting.look({0, 0, 5}, {0, 0, 0}, 130);
  sitting.options.samples = 16;
  EXPECT_NEAR(channel_mean(sitting.still()), 0.7, 0.01);

  sitting.light_with_sun(0, 0);
  sitting.look({0, 0, 5}, {-0.1, 0, 1}, 2000);
  const double near_the_light = channel_mean(sitting.still());
  sitting.look({0, 0, 5}, {-0.6, 0, 0.8}, 2000);
  EXPECT_GT(near_the_light, 0.02);
  EXPECT_LT(channel_mean(sitting.still()), near_the_light / 2);
}

TEST(Transport, TheBuiltInLightsShowALevelWhiteAtAboutOne) {
  Sitting sitting(floor(2), lambert_grey(1));
  sitting.look({0, 5, 1}, {0, 0, 0}, 400);
  for (const std::string name : {"studio", "SKY"}) {
    sitting.options.light.environment = name;
    EXPECT_NEAR(channel_mean(sitting.still()), 1, 0.2) << name;
  }
}

TEST(Transport, TheSunStandsAtItsBearingAndTurnsWithTheLight) {
  Sitting sitting(unit_ball(), lambert_grey(0.5F));
  sitting.options.light.environment = "sky";
  sitting.options.light.sun_bearing_degrees = 90;
  sitting.options.light.sun_elevation_degrees = 15;
  const auto seen_from = [&](const V3d& place) {
    sitting.look(place, {0, 0, 0}, 1000);
    return channel_mean(sitting.still());
  };
  EXPECT_GT(seen_from({5, 0, 0}), 2.5 * seen_from({0, 0, -5}));
  sitting.options.light.rotation_degrees = 90;
  EXPECT_GT(seen_from({0, 0, -5}), 2.5 * seen_from({5, 0, 0}));
}

TEST(Transport, APanoramaIsTurnedToLightTheFrontUnlessItOrTheCameraIsPlaced) {
  Sitting sitting(unit_ball(), lambert_grey(0.5F));
  sitting.light_with_sun(-90, 20);  // from behind
  const double turned = channel_mean(sitting.still());
  EXPECT_GT(turned, 0.1);
  sitting.light_with_sun(170, 20);
  EXPECT_NEAR(channel_mean(sitting.still()) / turned, 1, 0.02);

  sitting.light_with_sun(-90, 20);
  sitting.options.light.rotation_degrees = 0;
  EXPECT_LT(channel_mean(sitting.still()), turned / 5);
  sitting.options.light.rotation_degrees.reset();
  sitting.look({0, 0, 6}, {0, 0, 0}, 85);
  EXPECT_LT(channel_mean(sitting.still()), turned / 5);
}

TEST(Transport, WithNoCountOfSamplesAStillIsSmoothAndAsBright) {
  Sitting sitting(unit_ball(), lambert_grey(0.5F));
  sitting.options.light = {};
  sitting.options.samples = 1024;
  const Picture converged{sitting.still(), {}};
  sitting.options.samples.reset();
  sitting.options.noise_seed = 2;
  const Picture adapted{sitting.still(), {}};
  EXPECT_NEAR(channel_mean(adapted.colour) / channel_mean(converged.colour), 1, 0.01);
  EXPECT_LT(rms_difference(develop(adapted, {}), develop(converged, {})), 2.5 / 255);
}

}  // namespace
}  // namespace patina::test
