#include "patina/trace/tracer.h"

#include <gtest/gtest.h>

#include "patina/core/random.h"
#include "patina/mesh/measures.h"
#include "patina/trace/triangle_tree.h"
#include "support/shapes.h"

namespace patina {
namespace {

V3f random_direction(std::uint32_t key) {
  return V3f(random_unit(key, 0) - 0.5F, random_unit(key, 1) - 0.5F, random_unit(key, 2) - 0.5F).normalized();
}

TEST(Tracer, AHitGivesThePointAndTheOutwardNormalFromEitherSide) {
  const Mesh floor = test::floor(2, 1);
  const Tracer tracer(floor);
  for (const float side : {1.0F, -1.0F}) {
    const Hit hit = tracer.intersect(Ray{{0.3F, 1 + 4 * side, -0.6F}, {0, -2 * side, 0}});
    ASSERT_TRUE(hit);
    EXPECT_FLOAT_EQ(hit.distance, 2);
    EXPECT_NEAR(hit.normal.normalized().y, 1, 1e-6);
    const V3f point = interpolate(floor.positions, floor.triangles[hit.triangle], {hit.u, hit.v});
    EXPECT_LT((point - V3f(0.3F, 1, -0.6F)).length(), 1e-6);
  }
}

TEST(TriangleTree, FindsTheNearestPointOfABallAndOfABoxThatCount) {
  const Mesh mesh = test::combined({test::sphere(V3f(0), 1, 96), test::box({4, -1, -1}, {6, 1, 1})});
  const TriangleTree tree(mesh);
  const auto of_part = [&](int part) { return [&, part](std::uint32_t t) { return mesh.triangle_parts[t] == part; }; };
  const auto place = [&](const Hit& hit) {
    return interpolate(mesh.positions, mesh.triangles[hit.triangle], {hit.u, hit.v});
  };
  for (std::uint32_t key = 0; key < 300; ++key) {
    const V3f point = random_direction(key) * (0.3F + 3.5F * random_unit(key, 3));
    const Hit ball = tree.nearest(point, unlimited, of_part(0));
    EXPECT_NEAR(ball.distance, std::abs(point.length() - 1), 2e-3);
    EXPECT_NEAR((place(ball) - point).length(), ball.distance, 1e-5);
    const V3f on_box(4, std::clamp(point.y, -1.0F, 1.0F), std::clamp(point.z, -1.0F, 1.0F));
    EXPECT_LT((place(tree.nearest(point, unlimited, of_part(1))) - on_box).length(), 2e-3);
    EXPECT_FALSE(tree.nearest(point, 0.99F * ball.distance, of_part(0)));
  }
  EXPECT_FALSE(tree.nearest(V3f(NAN), unlimited, of_part(0)));
}

TEST(Tracer, RaysPassThroughACutOutButNotThroughGlass) {
  Mesh floor = test::floor(2);
  floor.colours.reserve(floor.positions.size());
  for (const V3f& point : floor.positions) floor.colours.emplace_back(1, 1, 1, point.x < 0 ? 0.1F : 0.9F);
  RayPacket rays;
  rays.reach.fill(-1);
  for (const int lane : {0, 1}) rays.set(lane, {{lane - 0.5F, 1, 0.1F}, {0, -1, 0}});
  floor.materials[0].alpha_mode = AlphaMode::blend;
  EXPECT_EQ(Tracer(floor).occluded(rays), 0b11U);
  floor.materials[0].alpha_mode = AlphaMode::mask;
  const Tracer tracer(floor);
  EXPECT_EQ(tracer.occluded(rays), 0b10U);
  EXPECT_FALSE(tracer.intersect(Ray{{-0.5F, 1, 0.1F}, {0, -1, 0}}));
  EXPECT_TRUE(tracer.intersect(Ray{{0.5F, 1, 0.1F}, {0, -1, 0}}));
}

TEST(Tracer, ARayStopsAtItsReach) {
  const Tracer tracer(test::floor(2));
  EXPECT_FALSE(tracer.occluded(Ray{{0, 1, 0}, {0, -1, 0}, 0.99F}));
  EXPECT_FALSE(tracer.intersect(Ray{{0, 1, 0}, {0, -1, 0}, 0.99F}));
  EXPECT_TRUE(tracer.occluded(Ray{{0, 1, 0}, {0, -1, 0}, 1.01F}));
}

TEST(Tracer, NoRayEscapesABoxThroughItsEdgesOrCorners) {
  const Mesh box = test::box({-1, -2, -3}, {1, 2, 3});
  const Tracer tracer(box);
  const V3f inside(0.1F, 0.2F, 0.3F);
  for (const V3f& a : box.positions) {
    for (const V3f& b : box.positions) EXPECT_TRUE(tracer.occluded(Ray{inside, mix(a, b, 0.3F) - inside}));
  }
}

TEST(Tracer, PacketsAgreeWithSingleRaysAndSkipIdleLanes) {
  const Tracer tracer(test::sphere({0, 0, 0}, 1));
  for (int round = 0; round < 20; ++round) {
    std::array<Ray, packet_size> rays;
    RayPacket packet;
    for (int lane = 0; lane < packet_size; ++lane) {
      rays[lane] = {{0, 0, 1.2F}, random_direction(random_bits(round, lane)), lane % 5 == 0 ? -1 : unlimited};
      packet.set(lane, rays[lane]);
    }
    const auto hits = tracer.intersect(packet);
    const std::uint32_t blocked = tracer.occluded(packet);
    for (int lane = 0; lane < packet_size; ++lane) {
      const Hit single = lane % 5 == 0 ? Hit{} : tracer.intersect(rays[lane]);
      EXPECT_EQ(hits[lane].triangle, single.triangle);
      EXPECT_NEAR(hits[lane].distance, single.distance, 1e-5);
      EXPECT_EQ((blocked >> lane & 1) != 0, static_cast<bool>(single));
    }
  }
}

TEST(Tracer, ALiftedRayNeverHitsItsOwnSurfaceAtAnyScale) {
  for (const float size : {1e-3F, 1.0F, 1e4F}) {
    const Mesh ball = test::sphere(V3f(7, 5, -9) * size, size, 12);
    const Tracer tracer(ball);
    for (std::uint32_t i = 0; i < 2000; ++i) {
      const std::size_t t = i % ball.triangles.size();
      const V3f face(area_vector(ball, t).normalized());
      const V3f point = interpolate(ball.positions, ball.triangles[t], V2f(random_unit(i, 7), random_unit(i, 8)) / 2);
      const V3f direction = random_direction(i);
      ASSERT_FALSE(tracer.occluded(Ray{tracer.lift(point, face), direction.dot(face) > 0 ? direction : -direction}));
    }
  }
}

}  // namespace
}  // namespace patina
