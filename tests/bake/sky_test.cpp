#include <numeric>

#include "baked.h"

namespace patina::test {
namespace {

const V3f up(0, 1, 0);

Mesh unit_box() {
  return box({-1, 0, -1}, {1, 2, 1});
}

TEST(Exposure, UnderASphereMatchesTheFormFactor) {
  const Baked baked(combined({floor(2), as_occluder(sphere({0, 1, 0}, 0.5F, 128))}), only({"exposure"}), 128);
  double sum = 0;
  double squares = 0;
  for (const Site site : baked.sites()) {
    const double distance = (baked.vector("position", site) - up).length();
    const double error = baked.map.channel("exposure.Y")[site] - (1 - 0.25 / std::pow(distance, 3));
    sum += error;
    squares += error * error;
  }
  const auto count = static_cast<double>(baked.map.site_count());
  RecordProperty("rms", format_value(std::sqrt(squares / count)));
  RecordProperty("bias", format_value(sum / count));
  EXPECT_LT(std::sqrt(squares / count), 0.015);
  EXPECT_LT(std::abs(sum / count), 0.003);
}

TEST(Exposure, UnderADiscMatchesTheFormFactor) {
  const Baked baked(combined({floor(0.01F), as_occluder(disc(up, 2))}), only({"exposure"}));
  EXPECT_NEAR(baked.mean("exposure"), 1.0 / (1 + 4), 0.004);
}

TEST(Exposure, IsOneOnAConvexBodyHoweverCoarse) {
  EXPECT_THAT(Baked(sphere({0, 0, 0}, 1, 6), only({"exposure"})).values("exposure"), all_near(1, 1e-5F));
  EXPECT_THAT(Baked(unit_box(), only({"exposure"})).values("exposure"), all_near(1, 1e-5F));
}

TEST(Exposure, LeaksNowhereIntoAClosedRoom) {
  const Mesh room = inside_out(box({-1, 0, -1}, {1.3F, 2, 0.7F}));
  EXPECT_THAT(Baked(room, only({"exposure"}), 50).values("exposure"), testing::Each(0));
}

TEST(Incline, IsOneOnTopAndMinusOneBeneath) {
  const Baked baked(sphere({0, 0, 0}, 1), only({"incline"}));
  for (const Site site : baked.sites()) {
    ASSERT_NEAR(baked.map.channel("incline.Y")[site], baked.vector("position", site).y, 0.01);
  }
}

TEST(Rain, InStillAirFallsByTheCosineOfTheSlope) {
  BakeOptions options = only({"rain"});
  options.wind_speed = 0;
  const Baked baked(sphere({0, 0, 0}, 1), options);
  for (const Site site : baked.sites([](const V3f&, const V3f& n) { return n.y < 0.99F && std::abs(n.y) > 0.1F; })) {
    ASSERT_NEAR(baked.map.channel("rain.Y")[site], std::max(baked.vector("normal", site).y, 0.0F), 0.01);
  }
}

TEST(Rain, OnAWindwardWallIsThatOfIso15927) {
  BakeOptions options = only({"rain"});
  options.wind_speed = 2.25;
  options.wind_from = 0;
  options.wind_spread = 0;
  options.north = 90;
  const Baked baked(unit_box(), options);
  EXPECT_THAT(baked.values("rain", facing(up)), all_near(1, 1e-4F));
  EXPECT_NEAR(baked.mean("rain", facing({1, 0, 0})), 0.5, 0.015);
  EXPECT_THAT(baked.values("rain", facing({-1, 0, 0})), testing::Each(0));
  EXPECT_THAT(baked.values("rain", facing(-up)), testing::Each(0));
}

TEST(Rain, WithNoPrevailingWindWetsAllWallsAlike) {
  const Baked baked(unit_box(), only({"rain"}));
  for (const V3f& wall : {V3f(1, 0, 0), V3f(-1, 0, 0), V3f(0, 0, 1), V3f(0, 0, -1)}) {
    EXPECT_NEAR(baked.mean("rain", facing(wall)), 2.0 / 9 * 1.4 / pi, 0.006);
  }
}

TEST(Rain, FollowsAWindRose) {
  BakeOptions options = only({"rain"});
  options.wind_rose.emplace().driven[4] = 0.5;
  options.wind_rose->driven[10] = 1;
  const Baked baked(unit_box(), options);
  // Half from the east, and 1 from the south-west; a wall gets 0.4 of what open country does.
  EXPECT_NEAR(baked.mean("rain", facing({1, 0, 0})), 0.4 * 0.5, 0.02);
  EXPECT_NEAR(baked.mean("rain", facing({-1, 0, 0})), 0.4 * std::sqrt(0.5), 0.02);
  EXPECT_NEAR(baked.mean("rain", facing({0, 0, 1})), 0.4 * std::sqrt(0.5), 0.02);
  EXPECT_LT(baked.mean("rain", facing({0, 0, -1})), 0.02);
}

TEST(Rain, IsHeavierAtAFacadesTopAndCorners) {
  const Baked baked(box({-6, 0, -4}, {6, 6, 4}), only({"rain"}), 96);
  const auto at = [&](float x, float y) {
    return baked.mean("rain",
                      [=](const V3f& p, const V3f& n) { return n.z > 0.9F && V2f(p.x - x, p.y - y).length() < 0.7F; });
  };
  EXPECT_GT(at(0, 5.5F), 1.4 * at(0, 2));
  EXPECT_GT(at(5.5F, 2), 1.4 * at(0, 2));
  EXPECT_GT(at(5.5F, 5.5F), 1.15 * at(0, 5.5F));
}

TEST(Sun, FavoursTheWallThatFacesTheEquator) {
  for (const float hemisphere : {1.0F, -1.0F}) {
    BakeOptions options = only({"sun"});
    options.latitude = 45 * hemisphere;
    const Baked baked(unit_box(), options);
    EXPECT_THAT(baked.values("sun", facing(up)), all_near(1, 1e-4F));
    EXPECT_GT(baked.mean("sun", facing({0, 0, hemisphere})), 0.7);
    EXPECT_LT(baked.mean("sun", facing({0, 0, -hemisphere})), 0.05);
    EXPECT_NEAR(baked.mean("sun", facing({1, 0, 0})), baked.mean("sun", facing({-1, 0, 0})), 0.03);
  }
}

TEST(Exposure, IsTheSameByShadowsAsByRays) {
  // Triangles inside the ball change nothing, but so outnumber the texels that rays are traced instead.
  const auto scene = [](int inner_segments) {
    return combined({floor(2), box({-0.6F, 0, -0.2F}, {-0.3F, 0.5F, 0.4F}),
                     as_occluder(sphere({0.2F, 0.6F, 0}, 0.3F, 12)),
                     as_occluder(sphere({0.2F, 0.6F, 0}, 0.1F, inner_segments))});
  };
  const Baked by_shadows(scene(8), only({"exposure"}), 48);
  const Baked by_rays(scene(128), only({"exposure"}), 48);
  const std::vector<float> expected = by_rays.values("exposure");
  const std::vector<float> found = by_shadows.values("exposure");
  ASSERT_EQ(found.size(), expected.size());
  EXPECT_LT(by_rays.mean("exposure"), 0.9);
  EXPECT_LT(std::inner_product(found.begin(), found.end(), expected.begin(), 0, std::plus(), std::not_equal_to()), 5);
}

TEST(Sun, CirclesAtThePole) {
  BakeOptions options = only({"sun"});
  options.latitude = 90;
  options.rays = 512;
  const Baked baked(unit_box(), options, 32);
  EXPECT_NEAR(baked.mean("sun", facing({0, 0, 1})), baked.mean("sun", facing({0, 0, -1})), 0.05);
  EXPECT_GT(baked.mean("sun", facing({0, 0, -1})), 0.5);
}

TEST(Wetness, FallsFromFlatToSlopeToWallToShelter) {
  const Baked baked(sphere({0, 0, 0}, 1), only({"wetness"}), 128);
  const auto at = [&](float low, float high) {
    return baked.mean("wetness", [&](const V3f&, const V3f& n) { return n.y > low && n.y < high; });
  };
  EXPECT_GT(at(0.98F, 1), at(0.65F, 0.75F) + 0.1);
  EXPECT_GT(at(0.65F, 0.75F), at(-0.05F, 0.05F) + 0.05);
  EXPECT_GT(at(-0.05F, 0.05F), at(-1, -0.98F) + 0.1);
  EXPECT_THAT(baked.values("wetness"), all_near(0.5F, 0.5F));
}

}  // namespace
}  // namespace patina::test
