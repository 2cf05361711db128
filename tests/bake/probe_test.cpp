#include "baked.h"

namespace patina::test {
namespace {

BakeOptions probing(const std::string& map, double radius_m) {
  BakeOptions options = only({map});
  options.probe_radius = options.curvature_radius = {radius_m};
  return options;
}

TEST(Accessibility, LeavesTheBandInAWedgeThatABallCannotReach) {
  constexpr double radius = 0.1;
  for (const double degrees : {30, 60, 90, 120}) {
    const Baked baked(wedge(degrees, 1, 1), probing("accessibility", radius), 256);
    const double band = radius / std::tan(radians(degrees / 2));
    for (const Site site : baked.sites()) {
      const V3f p = baked.vector("position", site);
      const float fit = baked.map.channel("accessibility.Y")[site];
      const double from_corner = std::hypot(p.x, p.y) / band;
      if (std::abs(from_corner - 1) > 0.1) {
        ASSERT_EQ(fit == 1, from_corner > 1) << degrees << " degrees, at " << from_corner << " bands: " << fit;
      }
    }
  }
}

TEST(Accessibility, IsOneOnConvexBodiesAndThinSheets) {
  for (const Mesh& shape : {sphere({0, 0, 0}, 1, 16), box({0, 0, 0}, {1, 0.002F, 1}), floor(1)}) {
    EXPECT_THAT(Baked(shape, probing("accessibility", 0.1)).values("accessibility"), testing::Each(1));
  }
}

TEST(Accessibility, ShowsNoFacetsInsideACoarseBowl) {
  EXPECT_THAT(Baked(inside_out(sphere({0, 0, 0}, 1, 24)), probing("accessibility", 0.1), 256).values("accessibility"),
              testing::Each(1));
}

TEST(Accessibility, DoesNotReachThroughAThinWall) {
  const Baked baked(combined({floor(1), floor(1, 0.01F, "Lid")}), probing("accessibility", 0.1));
  EXPECT_THAT(baked.values("accessibility", [](const V3f& p, const V3f&) { return p.y < 0.005F; }),
              testing::Each(testing::Lt(0.3F)));
  EXPECT_THAT(baked.values("accessibility", [](const V3f& p, const V3f&) { return p.y > 0.005F; }), testing::Each(1));
}

TEST(Curvature, OfASphereIsOneOverItsRadius) {
  for (const float radius : {0.02F, 30.0F}) {
    const Baked baked(sphere({0, 0, 0}, radius, 96), probing("curvature", radius / 6));
    EXPECT_THAT(baked.values("curvature"), all_near(1 / radius, 0.1F / radius));
  }
}

TEST(Curvature, OfADenseSphereIsEvenAtTheDefaultRadius) {
  BakeOptions options;
  options.maps = {"curvature"};
  EXPECT_THAT(Baked(sphere({0, 0, 0}, 1, 384), options, 512).values("curvature"), all_near(1, 0.1F));
}

TEST(Curvature, OfAThinPlateIsZeroOnBothSides) {
  const Baked baked(box({-1, 0, -1}, {1, 0.002F, 1}), probing("curvature", 0.1));
  const Place inland = [](const V3f& p, const V3f&) { return std::max(std::abs(p.x), std::abs(p.z)) < 0.75F; };
  EXPECT_THAT(baked.values("curvature", inland), all_near(0, 0.01F));
}

TEST(Curvature, OfAnOpenTubeIsHalfThatAndNegativeInside) {
  const Mesh tube = cylinder({0, 0, 0}, 1, 0.7F, 192);
  const Place waist = [](const V3f& p, const V3f&) { return std::abs(p.y - 0.35F) < 0.1F; };
  EXPECT_THAT(Baked(tube, probing("curvature", 0.08), 256).values("curvature", waist), all_near(0.5F, 0.05F));
  EXPECT_THAT(Baked(inside_out(tube), probing("curvature", 0.08), 256).values("curvature", waist),
              all_near(-0.5F, 0.05F));
}

TEST(Curvature, ShowsACubesEdgesAndNotItsTriangles) {
  Imath::M44f tilt;
  tilt.rotate(V3f(0.3F, 0.5F, 0.1F));
  const Baked baked(transformed(box(V3f(-1), V3f(1)), tilt), probing("curvature", 0.1), 192);
  const auto from_edge = [&](const V3f& p) {
    const V3f q = p * tilt.transposed();
    std::array gaps{1 - std::abs(q.x), 1 - std::abs(q.y), 1 - std::abs(q.z)};
    std::ranges::sort(gaps);
    return gaps[1];
  };
  EXPECT_THAT(baked.values("curvature", [&](const V3f& p, const V3f&) { return from_edge(p) > 0.25F; }),
              all_near(0, 0.01F));
  EXPECT_THAT(baked.values("curvature", [&](const V3f& p, const V3f&) { return from_edge(p) < 0.02F; }),
              testing::Each(testing::Gt(0.5F)));
}

TEST(Curvature, IsNegativeAtTheBottomOfAnyGroove) {
  for (const double degrees : {20, 90, 150}) {
    const Baked baked(wedge(degrees, 1, 1), probing("curvature", 0.1), 128);
    EXPECT_LT(baked.mean("curvature", [](const V3f& p, const V3f&) { return std::hypot(p.x, p.y) < 0.03F; }), -0.5);
  }
}

TEST(Accessibility, FindsTheCreaseAgainstAnOccluder) {
  const Mesh wall = quad({-0.5F, 0, 0}, {1, 0, 0}, {0, 1, 0});
  const Baked own(combined({wall, floor(2)}), probing("accessibility", 0.1), 128);
  const Baked occluded(combined({wall, as_occluder(floor(2))}), probing("accessibility", 0.1), 128);
  const auto between = [](float low, float high) -> Place {
    return [=](const V3f& p, const V3f& n) { return n.z > 0.9F && p.y > low && p.y < high; };
  };
  EXPECT_LT(occluded.mean("accessibility", between(0, 0.03F)), 0.4);
  EXPECT_NEAR(occluded.mean("accessibility", between(0, 0.1F)), own.mean("accessibility", between(0, 0.1F)), 0.05);
  EXPECT_THAT(occluded.values("accessibility", between(0.15F, 1)), testing::Each(1));
}

TEST(Probe, MayBeFarSmallerThanATexel) {
  EXPECT_THAT(Baked(floor(100), probing("accessibility", 1e-5)).values("accessibility"), testing::Each(1));
}

}  // namespace
}  // namespace patina::test
