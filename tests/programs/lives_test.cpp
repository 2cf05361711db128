// Each material's clock, on the standard's test panel, and its end.
#include "patina/core/presets.h"
#include "weathered.h"

namespace patina::test {
namespace {

Weathered baked_for_lives(Mesh mesh, int resolution) {
  BakeOptions options;
  options.rays = 16;
  options.streak_width = PatternLength::percent(2);
  return {std::move(mesh), options, resolution};
}

/// Open, at 45 degrees and facing south.
Weathered test_panel(float side_m) {
  return baked_for_lives(quad({0, 0, 0}, {side_m, 0, 0}, V3f(0, 0.7071F, -0.7071F) * side_m), 32);
}

class Lives : public testing::TestWithParam<float> {
 protected:
  double mean_of(const std::string& layer, const std::string& flags, double years) const {
    return panel.mean_um(layer_of(panel.grow(flags, years), layer));
  }
  double loss_um(const std::string& flags, double years) const {
    return panel.mean_um(panel.grow(flags, years).loss_um);
  }
  /// The primer is 40 um thick wherever it is left.
  double rusted(const std::string& flags, double years) const {
    return 1 - mean_of("primer", "--recipe painted-steel " + flags, years) / 40;
  }

  Weathered panel = test_panel(GetParam());
};

INSTANTIATE_TEST_SUITE_P(OnPanels, Lives, testing::Values(0.15F, 1.0F, 10.0F));

TEST_P(Lives, PaintFailsAlongAnSAndEachCategoryHasItsOwnPace) {
  EXPECT_LT(rusted("--climate C3", 5), 0.01);
  EXPECT_GT(rusted("--climate C3", 16), 0.01);
  EXPECT_GT(rusted("--climate C3", 60), 0.5);
  EXPECT_GT(rusted("--climate C3", 120), 0.9);
  for (int category = 2; category < 5; ++category) {
    EXPECT_GT(rusted(fmt::format("--climate C{}", category + 1), 22),
              1.8 * rusted(fmt::format("--climate C{}", category), 22));
  }
}

TEST_P(Lives, GalvanisingLosesItsZincAndOnlyThenItsSteel) {
  const std::string flags = "--recipe galvanised-steel --climate C4 --set zinc-thickness=85";
  const auto cover = [&](double years) {
    std::vector<float> doses = panel.grow(flags, years).state.at("dose_galvanising_breakthrough_holes.Y");
    for (float& dose : doses) dose = -std::expm1(-dose);
    return panel.mean_um(doses);
  };
  EXPECT_LT(cover(21), 0.05);
  EXPECT_GT(cover(42), 0.05);
  EXPECT_NEAR(85 - mean_of("zinc", flags, 10), 3.15 * std::pow(10, 0.813), 2);
  EXPECT_LT(loss_um(flags, 10), 0.5);
  EXPECT_LT(mean_of("zinc", flags, 200), 0.1);
  EXPECT_GT(loss_um(flags, 200), 800);
}

TEST_P(Lives, StoneAndWoodRecedeAsMeasured) {
  const double clean_um = loss_um("--recipe limestone --so2 4", 100);
  EXPECT_NEAR(clean_um, 1500, 500);
  EXPECT_NEAR(loss_um("--recipe limestone --so2 120", 100) / clean_um, 2, 0.25);
  EXPECT_THAT(loss_um("--recipe wood", 16) / 16, testing::AllOf(testing::Ge(34), testing::Le(101)));
}

TEST_P(Lives, WeatheringSteelSlowsInlandAndNotByTheSea) {
  EXPECT_LT(loss_um("--recipe weathering-steel", 50), 0.7 * loss_um("--recipe steel-rust", 50));
  EXPECT_GT(loss_um("--recipe weathering-steel --climate marine", 50),
            0.95 * loss_um("--recipe steel-rust --climate marine", 50));
}

class Care : public testing::Test {
 protected:
  double mean_of(const std::string& layer, const std::string& recipe, double years) const {
    return panel.mean_um(layer_of(panel.grow("--recipe " + recipe, years), layer));
  }
  double loss_um(const std::string& recipe, double years) const {
    return panel.mean_um(panel.grow("--recipe " + recipe, years).loss_um);
  }

  Weathered panel = test_panel(1);
};

TEST_F(Care, RepaintingGivesPaintItsYouthAgainAndBareSteelACoat) {
  const std::string kept = "painted-steel+repainting --set repaint-every=12";
  EXPECT_NEAR(mean_of("primer", kept, 70), mean_of("primer", "painted-steel", 10), 0.01);
  EXPECT_LT(loss_um(kept, 70), 0.05 * loss_um("painted-steel", 70));

  const std::string rescued = "steel-rust+repainting --set repaint-from=30";
  EXPECT_EQ(mean_of("paint", rescued, 29), 0);
  EXPECT_NEAR(mean_of("primer", rescued, 30), 40, 1e-3);
  EXPECT_LT(loss_um(rescued, 60), 1.1 * loss_um("steel-rust", 30));
}

TEST_F(Care, CleaningTakesDirtAndLeavesThePatina) {
  EXPECT_LT(mean_of("algae", "limestone+cleaning", 60), 0.1 * mean_of("algae", "limestone", 60));
  EXPECT_NEAR(mean_of("brochantite", "copper+cleaning", 60) / mean_of("brochantite", "copper", 60), 1, 0.1);
}

TEST_F(Care, WaxProtectsWearsAndKeepsTheGreen) {
  const std::string waxed = "bronze+waxing --set wax-from=60 --set wax-every=2";
  EXPECT_GT(mean_of("brochantite", waxed, 90), 0.8 * mean_of("brochantite", "bronze", 60));
  const double before_um = loss_um("bronze", 60);
  EXPECT_LT(loss_um(waxed, 90) - before_um, 0.4 * (loss_um("bronze", 90) - before_um));
  EXPECT_LT(mean_of("care-wax", waxed, 91.9), 0.5 * mean_of("care-wax", waxed, 90));
}

TEST_F(Care, SteelUnderAWaterLineCorrodesAsInWater) {
  const std::string sunk = "steel-rust+water-line --set gauge=50mm --set water-level=3m";
  for (const auto& [years, sea_um, fresh_um] : {std::tuple(25, 900, 550), {100, 3500, 1400}}) {
    EXPECT_NEAR(loss_um(sunk + " --set salinity=1", years) / sea_um, 1, 0.12);
    EXPECT_NEAR(loss_um(sunk, years) / fresh_um, 1, 0.12);
  }
}

TEST_F(Care, OtherMetalsCorrodeFasterUnderTheSeaAndStoneDoesNot) {
  const std::string sunk = "+water-line --set water-level=3m --set salinity=1";
  EXPECT_NEAR(loss_um("bronze" + sunk, 50) / 500, 1, 0.12);
  EXPECT_NEAR(loss_um("zinc" + sunk + " --set gauge=50mm", 50) / 750, 1, 0.12);
  EXPECT_NEAR(loss_um("granite" + sunk, 50) / loss_um("granite", 50), 1, 0.05);
}

TEST_F(Care, GalvanisingIsSoonSpentUnderTheSea) {
  const std::string coated = "galvanised-steel --set zinc-thickness=85";
  const std::string sunk = "galvanised-steel+water-line --set zinc-thickness=85 --set water-level=3m --set salinity=1";
  EXPECT_NEAR(mean_of("zinc", coated, 3) - mean_of("zinc", sunk, 3), 45, 2);
  EXPECT_LT(loss_um(coated, 10), 1);
  EXPECT_GT(loss_um(sunk, 10), 100);
}

TEST_F(Care, SteelUnderASoilLineCorrodesAsInSoil) {
  for (const auto& [years, fill_um] : {std::pair(25, 700), {100, 2200}})
    EXPECT_NEAR(loss_um("steel-rust+soil-line --set gauge=50mm --set soil-level=3m", years) / fill_um, 1, 0.12);
}

const Weathered& sheltering_block() {
  static const Weathered block =
      baked_for_lives(combined({box({-0.3F, 0, -0.2F}, {0.3F, 0.3F, 0.2F}), sphere({0.1F, 0.42F, 0}, 0.16F, 12)}), 32);
  return block;
}

TEST(Ends, NoLayerPassesItsLimitInAThousandYearsOfAnyClimate) {
  const std::map<std::string, float> limits_um{
      {"goethite", 8000},     {"moss", 3100},       {"soil-moss", 2100},     {"grey-wood", 1600},
      {"water-shells", 1600}, {"black-crust", 900}, {"faded", 900},          {"soot", 10},
      {"soil", 18100},        {"turf", 3400},       {"broken-concrete", 610}};
  constexpr float other_limit_um = 600;
  for (const std::string& recipe : preset_names("recipe")) {
    for (const std::string& climate : preset_names("climate")) {
      const ThicknessMap map = sheltering_block().grow(fmt::format("--recipe {} --climate {}", recipe, climate), 1000);
      for (const Layer& layer : map.layers) {
        const auto [least, most] = std::ranges::minmax(layer.thickness_um);
        EXPECT_GE(least, 0) << layer.name << " of " << recipe << " in " << climate;
        EXPECT_LE(most, limits_um.contains(layer.name) ? limits_um.at(layer.name) : other_limit_um)
            << layer.name << " of " << recipe << " in " << climate;
      }
      if (recipe == "galvanised-steel" && climate != "indoor") {
        EXPECT_LE(map.budgets.at("zinc").released_cm3,
                  sheltering_block().volume(std::vector<float>(map.loss_um.size(), 35)));
      }
    }
  }
}

TEST(Ends, NoSoilingLeavesNoSoot) {
  for (const std::string& recipe : preset_names("recipe")) {
    const ThicknessMap map = sheltering_block().grow(fmt::format("--recipe {}+dirt --set soiling=0", recipe), 80);
    for (const Layer& layer : map.layers) {
      if (layer.material != "soot" && layer.material != "black-crust") continue;
      EXPECT_EQ(std::ranges::max(layer.thickness_um), 0) << layer.name << " of " << recipe;
    }
  }
}

}  // namespace
}  // namespace patina::test
