// Water carries matter over real meshes: the bake and growth together.
#include "weathered.h"

namespace patina::test {
namespace {

BakeOptions in_streaks_of(double width_m) {
  BakeOptions options = only({"all"});
  options.rays = 16;
  options.streak_length.reset();
  options.streak_width = PatternLength{width_m};
  return options;
}

/// A stone wall whose face is z = 0, with a copper plaque and a steel bolt that both end at y = 1.2.
class StainedWall : public testing::Test {
 protected:
  ThicknessMap aged(double years, const std::string& flags = "") const {
    return wall.grow("--recipe limestone --part Plaque=copper --part Bolt=steel-rust " + flags, years);
  }

  static Place strip(float left, float right, float low, float high) {
    return [=](const V3f& p, const V3f& n) {
      return n.z > 0.9F && std::abs(p.z) < 1e-3F && p.x > left && p.x < right && p.y > low && p.y < high;
    };
  }

  /// In bands of 15 cm, from the fitting down to where drips splash the wall.
  std::vector<double> profile(const std::vector<float>& stain_um, float left, float right) const {
    std::vector<double> bands;
    for (int band = 0; band < 6; ++band) {
      const float top = 1.19F - 0.15F * static_cast<float>(band);
      bands.push_back(wall.mean_um(stain_um, strip(left, right, top - 0.15F, top)));
    }
    return bands;
  }

  Weathered wall{combined({box({-0.6F, 0, -0.2F}, {0.6F, 2, 0}, "Wall"),
                           box({-0.5F, 1.2F, -0.005F}, {-0.1F, 1.6F, 0.025F}, "Plaque"),
                           box({0.28F, 1.2F, -0.005F}, {0.32F, 1.24F, 0.03F}, "Bolt")}),
                 in_streaks_of(0.012), 256, Unwrap::always};
};

TEST_F(StainedWall, AStainStartsAtItsSourceFadesDownwardAndLengthens) {
  const ThicknessMap young = aged(3);
  const ThicknessMap old = aged(40);
  for (const auto& [layer, left, right, top] :
       {std::tuple("copper-stain", -0.55F, -0.05F, 1.62F), {"rust-stain", 0.26F, 0.34F, 1.26F}}) {
    SCOPED_TRACE(layer);
    const std::vector<double> early = profile(layer_of(young, layer), left, right);
    const std::vector<double> late = profile(layer_of(old, layer), left, right);
    EXPECT_TRUE(std::ranges::is_sorted(late, std::greater())) << testing::PrintToString(late);
    EXPECT_GT(late.front(), 0.3);
    EXPECT_LT(late.back(), late.front() / 10);
    EXPECT_EQ(wall.volume(layer_of(old, layer), strip(-1, 1, top, 2)), 0);

    const auto reach = [&](const std::vector<double>& bands) {
      return std::ranges::count_if(bands, [&](double band) { return band > early.front() / 4; });
    };
    EXPECT_GE(2 * reach(late), 3 * reach(early));
    EXPECT_GT(late[2] / late[0], 1.2 * early[2] / early[0]) << "it is the young stain, times a constant";
  }
}

TEST_F(StainedWall, NothingRunsWithNoRain) {
  const ThicknessMap dry = aged(40, "--rainfall 0");
  for (const char* layer : {"copper-stain", "rust-stain", "trails", "brochantite"}) {
    EXPECT_EQ(wall.volume(layer_of(dry, layer)), 0) << layer;
  }
}

TEST_F(StainedWall, WhatLeavesTheMetalSettlesOrLeavesTheModel) {
  const ThicknessMap map = wall.grow(
      "--base copper corrode --where part(Plaque) settle --matter copper --layer copper-stain --capacity 1um "
      "--expansion 4 --where part(Wall)",
      40);
  const double held = wall.volume(layer_of(map, "cuprite")) / 1.65 + wall.volume(layer_of(map, "brochantite")) / 4;
  const double washed = wall.volume(map.loss_um) - held;
  const double settled = wall.volume(layer_of(map, "copper-stain")) / 4;
  const MatterBudget& budget = map.budgets.at("copper");
  EXPECT_GT(settled, 0.05 * washed);
  EXPECT_NEAR(budget.released_cm3, washed, 0.002 * washed);
  EXPECT_NEAR(budget.settled_cm3, settled, 0.002 * settled);
  EXPECT_NEAR(settled + budget.left_cm3, washed, 0.002 * washed);
  EXPECT_LE(std::ranges::max(layer_of(map, "copper-stain")), 1.0001F);
}

TEST(Stains, AreTheSameOnAPreviewAsOnAFinerMap) {
  const Mesh mesh =
      combined({box({0, 0, -0.2F}, {1, 1, 0}, "Wall"), box({0.2F, 0.8F, 0}, {0.8F, 0.9F, 0.02F}, "Plaque")});
  std::vector<double> volumes;
  for (const int resolution : {160, 400}) {
    const Weathered wall(mesh, in_streaks_of(0.012), resolution, Unwrap::always);
    const ThicknessMap map = wall.grow("--recipe limestone --part Plaque=copper", 30);
    volumes.push_back(wall.volume(layer_of(map, "copper-stain"), [](const V3f& p, const V3f&) { return p.y > 0.5F; }));
  }
  EXPECT_NEAR(volumes[0] / volumes[1], 1, 0.15);
}

TEST(Stains, RustRunsOnlyFromAWoundInThePaint) {
  const Weathered panel(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0}), in_streaks_of(0.01), 96);
  const ThicknessMap map = panel.grow(
      "--base steel coat --layer paint --thickness 80um marks --cover 16 --removes paint --where "
      "distance(0.5,0.7,0)<2cm corrode settle --matter iron --layer rust-stain --capacity 3um --expansion 3",
      20);
  const auto near = [](float x, float y) -> Place {
    return [=](const V3f& p, const V3f&) { return (p - V3f(x, y, 0)).length() < 0.03F; };
  };
  const std::vector<float> stain = layer_of(map, "rust-stain");
  EXPECT_GT(panel.mean_um(stain, near(0.5F, 0.62F)), 0.2);
  EXPECT_EQ(panel.mean_um(map.loss_um, near(0.5F, 0.62F)), 0);
  for (const Place& clean : {near(0.5F, 0.78F), near(0.3F, 0.62F), near(0.7F, 0.62F)}) {
    EXPECT_LT(panel.mean_um(stain, clean), 1e-3);
  }
}

}  // namespace
}  // namespace patina::test
