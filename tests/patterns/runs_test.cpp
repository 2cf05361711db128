#include "patina/patterns/runs.h"

#include <gtest/gtest.h>

namespace patina {
namespace {

const V3f run_wall(0, 0, 1);

/// Straight down the wall z = 0 from y = 0, 4 m long and 1 cm wide.
std::vector<RunPoint> straight_run(std::uint32_t key) {
  std::vector<RunPoint> points;
  for (int i = 0; i <= 21; ++i)
    points.push_back({{0, -0.2F * static_cast<float>(i), 0}, run_wall, 0.005F, i < 21 ? 0.3F : 0, key});
  return points;
}

/// The run's strength times its width, as a mean along it.
double run_section(const RunField& field, float footprint_m) {
  constexpr float step_m = 0.0005F;
  double sum = 0;
  for (int row = 0; row < 400; ++row) {
    for (int column = -120; column <= 120; ++column)
      sum +=
          field.at({step_m * static_cast<float>(column), -0.01F * static_cast<float>(row), 0}, run_wall, footprint_m);
  }
  return sum * step_m / 400;
}

TEST(RunField, HoldsAsMuchAtAnyFootprint) {
  const RunField field(straight_run(1), 0.1F);
  for (const float footprint_m : {0.0005F, 0.004F, 0.02F, 0.08F})
    EXPECT_NEAR(run_section(field, footprint_m), 0.3 * 0.01, 3e-4) << footprint_m;
}

TEST(RunField, IsNowhereElse) {
  const RunField field(straight_run(1), 0.1F);
  EXPECT_GT(field.at({0, -1, 0}, run_wall, 0.05F), 0.05);
  EXPECT_EQ(field.at({0.02F, -1, 0}, run_wall, 0.001F), 0);
  EXPECT_EQ(field.at({0, 0.01F, 0}, run_wall, 0.05F), 0);
  EXPECT_EQ(field.at({0, -1, 0}, -run_wall, 0.05F), 0);
  EXPECT_EQ(field.at({0, -1, 0.1F}, run_wall, 0.05F), 0);
  EXPECT_EQ(RunField({}, 0.1F).at({0, -1, 0}, run_wall, 0.05F), 0);
}

TEST(RunField, ManyRunsStopAtAJointAndNoneBetweenTwo) {
  int stopped = 0;
  for (std::uint32_t key = 0; key < 100; ++key) {
    const RunField field(straight_run(key), 0.1F);
    const auto is_there = [&](float depth_m) {
      return field.at({0, -depth_m, 0}, run_wall, 0.05F, std::fmod(depth_m, 2.0F)) > 0;
    };
    EXPECT_TRUE(is_there(1.9F));
    EXPECT_EQ(is_there(2.1F), is_there(3.9F));
    stopped += is_there(2.1F) ? 0 : 1;
  }
  EXPECT_NEAR(stopped, 31, 15);
}

}  // namespace
}  // namespace patina
