#include "baked.h"
#include "patina/maps/flow_graph.h"

namespace patina::test {
namespace {

/// Rain falls straight down, and nothing dries.
BakeOptions still_and_lossless(double streak_width_m = 0.03) {
  BakeOptions options = only({"runoff"});
  options.wind_speed = 0;
  options.streak_width = PatternLength{streak_width_m};
  options.streak_length = PatternLength{1e6};
  return options;
}

/// The level area whose rain passes through the heights from `low` to `high`, on upright faces.
double water_passing(const Baked& baked, float low, float high, const Place& within = anywhere) {
  const Place band = [&](const V3f& p, const V3f& n) { return p.y > low && p.y < high && within(p, n); };
  const double diagonal = (baked.map.header.bounds_max - baked.map.header.bounds_min).length();
  const std::vector<float> runoff = baked.values("runoff", band);
  const std::vector<float> areas = baked.values("area", band);
  double volume = 0;
  for (std::size_t i = 0; i < runoff.size(); ++i) {
    volume += areas[i] * half_runoff_catchment * diagonal * runoff[i] / (1 - runoff[i]);
  }
  return volume / (high - low);
}

/// Faces +Z, from x = `left` to `right`.
Mesh panel(float left, float right, float low, float high, float z, const std::string& name = "Wall") {
  return quad({left, low, z}, {right - left, 0, 0}, {0, high - low, 0}, name);
}

/// 1 m by 1 m in plan, falling by 0.5 m towards its eaves at +Z.
Mesh lean_to(float eaves_y, float eaves_z) {
  return quad({-0.5F, eaves_y, eaves_z}, {1, 0, 0}, {0, 0.5F, -1}, "Roof");
}

TEST(Runoff, AllThatFallsOnADeadFlatRoofComesDownTheWalls) {
  const Baked baked(box({0, 0, 0}, {1, 1.5F, 2}), still_and_lossless(), 256);
  EXPECT_NEAR(water_passing(baked, 0.3F, 1.2F), 2, 0.06);
}

TEST(Runoff, IsConservedAcrossTJunctionsAndHairlineGaps) {
  const Mesh panels = combined(
      {lean_to(2, 0), panel(-1, 1, 1.5F, 2, 0), panel(-1, 0.1F, 0, 1.5F, 0), panel(0.1F, 1, 0, 1.4998F, 0.0002F)});
  EXPECT_NEAR(water_passing(Baked(panels, still_and_lossless(), 256), 0.3F, 1.2F), 1, 0.03);
}

TEST(Runoff, DriesAlongTheWay) {
  BakeOptions options = still_and_lossless();
  options.streak_length = PatternLength{0.5};
  const Baked baked(box({0, 0, 0}, {1, 2, 1}), options, 128);
  // Of the square metre that falls on the roof, most is gone one streak length down, and a few streaks go three.
  // The lengths have a long tail, so what gets that far then dries more slowly.
  EXPECT_LT(water_passing(baked, 1.4F, 1.8F), 0.25);
  EXPECT_LT(water_passing(baked, 0.2F, 0.6F), 0.6 * water_passing(baked, 1.4F, 1.8F));
  EXPECT_GT(water_passing(baked, 0.2F, 0.6F), 0.01);
}

TEST(Runoff, DripsFromEavesOntoThePartBelowAndSaysWhereFrom) {
  const Mesh scene = combined(
      {lean_to(2, 0), quad({-1, 0, 1}, {2, 0, 0}, {0, 1, -1.5F}, "Apron"), panel(-0.4F, 0.4F, 1, 2.2F, -0.5F)});
  const Baked baked(scene, still_and_lossless(), 256);
  const auto apron = [](float near, float far) -> Place {
    return [=](const V3f& p, const V3f&) { return p.y < 1 && std::abs(p.x) < 0.35F && p.z > near && p.z < far; };
  };
  EXPECT_THAT(baked.values("runoff", apron(-0.5F, -0.08F)), testing::Each(0));
  EXPECT_THAT(baked.values("runoff", facing({0, 0, 1})), testing::Each(0));
  EXPECT_GT(baked.mean("runoff", apron(0.03F, 0.1F)), 0.6);
  EXPECT_THAT(baked.values("runoff_part", apron(0.03F, 0.1F)), testing::Each(0));
  EXPECT_GT(baked.mean("runoff_share", apron(0.03F, 0.1F)), 0.85);
  // Half a metre on, the apron's own rain is a third of the water.
  EXPECT_NEAR(baked.mean("runoff_share", apron(0.45F, 0.55F)), 2.0 / 3, 0.08);
  EXPECT_THAT(baked.values("runoff_part", [](const V3f& p, const V3f&) { return p.y > 2; }), testing::Each(-1));
}

TEST(Runoff, RunsFromAnOccluderOntoTheModel) {
  const Mesh scene =
      combined({as_occluder(lean_to(2, 0)), panel(-1, 1, 0, 2, 0), box({-1, 0, -1.1F}, {-0.99F, 0.1F, -1})});
  EXPECT_NEAR(water_passing(Baked(scene, still_and_lossless(), 256), 0.3F, 1.2F), 1, 0.03);
}

TEST(Runoff, SplashesTheFootOfAWallAndMoreWhereEavesDrip) {
  BakeOptions options = still_and_lossless();
  const Mesh scene =
      combined({quad({-1.5F, 2, 0.3F}, {1.5F, 0, 0}, {0, 1, -2}, "Roof"), panel(-1.5F, 1.5F, 0, 1.9F, 0)});
  const Baked baked(scene, options, 128);
  const auto splash = [&](float x, float y) {
    return baked.mean("runoff_splash", [=](const V3f& p, const V3f&) { return (p - V3f(x, y, 0)).length() < 0.08F; });
  };
  EXPECT_GT(splash(0.9F, 0.08F), 0.2);
  EXPECT_GT(splash(-0.75F, 0.15F), 1.5 * splash(0.9F, 0.15F));
  EXPECT_EQ(splash(0.9F, 0.9F), 0);
}

TEST(Runoff, GathersInAFold) {
  Imath::M44f tilt;
  tilt.rotate(V3f(0.6F, 0, 0));
  const Baked baked(transformed(wedge(120, 1, 2), tilt), still_and_lossless(), 128);
  const double in_fold = baked.mean("runoff", [](const V3f& p, const V3f&) { return std::abs(p.x) < 0.02F; });
  EXPECT_GT(in_fold, 0.9);
  EXPECT_LT(baked.mean("runoff", [](const V3f& p, const V3f&) { return std::abs(p.x) > 0.3F; }), 0.7);
}

/// The mean run-off on the +Z wall of a unit cube, in a grid of patches, row by row.
std::vector<double> wall_patches(const Baked& baked, int columns, int rows) {
  std::vector<double> sums(static_cast<std::size_t>(columns) * rows);
  std::vector<double> counts(sums.size());
  for (const Site site : baked.sites(facing({0, 0, 1}))) {
    const V3f p = baked.vector("position", site) * 0.9999F;
    const int patch = static_cast<int>(p.y * rows) * columns + static_cast<int>(p.x * columns);
    sums[patch] += baked.map.channel("runoff.Y")[site];
    ++counts[patch];
  }
  std::ranges::transform(sums, counts, sums.begin(), std::divides());
  return sums;
}

/// The mean square of the differences between `a` and `b` moved on by `shift`.
double mean_square_step(const std::vector<double>& a, const std::vector<double>& b, std::size_t shift) {
  double sum = 0;
  for (std::size_t i = 0; i + shift < a.size(); ++i) sum += std::pow(a[i] - b[i + shift], 2);
  return sum / static_cast<double>(a.size() - shift);
}

TEST(Runoff, MakesUprightStreaksThatAreTheSameAtAnyResolutionAndUnwrap) {
  const Mesh cube = box({0, 0, 0}, {1, 1, 1});
  constexpr int columns = 32;
  BakeOptions options;
  options.maps = {"runoff"};
  const auto coarse = wall_patches(Baked(cube, options, 256), columns, columns);
  const auto fine = wall_patches(Baked(cube, options, 512, Unwrap::always), columns, columns);
  const double across = mean_square_step(fine, fine, 1);
  EXPECT_GT(across, 0.1 * 0.1);
  EXPECT_LT(mean_square_step(fine, fine, columns), across / 8);
  EXPECT_LT(mean_square_step(fine, coarse, 0), across / 15);
}

TEST(Runs, StartAtTheLipAndKeepTheirWidthOnABuilding) {
  BakeOptions options;
  options.maps = {"runoff"};
  options.wind_speed = 0;
  const Baked baked(box({0, 0, 0}, {20, 10, 2}), options, 32);
  std::vector<float> widths_m;
  int at_lip = 0;
  const std::vector<RunPoint>& points = baked.map.flow->runs;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (i > 0 && points[i - 1].strength > 0) {
      ASSERT_LT(points[i].position.y, points[i - 1].position.y + 0.01F);
      continue;
    }
    widths_m.push_back(2 * points[i].half_width_m);
    at_lip += points[i].position.y > 9.98F ? 1 : 0;
  }
  ASSERT_GT(at_lip, 44 * 10);
  EXPECT_GT(static_cast<double>(widths_m.size()), 1.1 * at_lip) << "none forks";
  std::ranges::sort(widths_m);
  EXPECT_LT(widths_m[widths_m.size() / 2], baked.map.flow->cube_m / 3);
  EXPECT_GT(widths_m.back(), 5 * widths_m[widths_m.size() / 2]);
}

}  // namespace
}  // namespace patina::test
