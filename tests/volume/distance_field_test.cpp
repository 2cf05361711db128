#include "patina/volume/distance_field.h"

#include <gtest/gtest.h>

#include "support/shapes.h"

namespace patina {
namespace {

TEST(DistanceField, HasNoSidesAndEndsAtItsReach) {
  const DistanceField field(test::floor(1), 0.03F, 0.2F);
  const std::vector<V3f> points{{0.1F, 0.1F, 0.2F}, {0.1F, -0.1F, 0.2F}, {0.56F, 0.08F, 0}, {0, 3, 0}};
  const std::vector<float> expected{0.1F, 0.1F, 0.1F, 0.2F};
  std::vector<float> measured(points.size());
  std::vector<float> interpolated(points.size());
  field.measure(points, measured);
  field.interpolate(points, interpolated);
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_NEAR(measured[i], expected[i], 1e-5);
    EXPECT_NEAR(interpolated[i], expected[i], 2e-3);
  }
}

TEST(DistanceField, LeavesOccludersOut) {
  const DistanceField field(test::combined({test::floor(1), test::as_occluder(test::floor(1, 0.12F))}), 0.03F, 0.2F);
  const std::array points{V3f(0, 0.1F, 0)};
  std::array<float, 1> distances{};
  field.measure(points, distances);
  EXPECT_NEAR(distances[0], 0.1, 1e-5);
}

}  // namespace
}  // namespace patina
