// The operators by which a process comes to an end, and those of care.
#include <gmock/gmock.h>

#include "growth/lattice.h"

namespace patina::test {
namespace {

TEST(Accrue, NearsTheBalanceOfGainAndLossAndGivesTheWaterItsShare) {
  const std::string step = "accrue --layer soot --rate 0.3um --lifetime 10 --rinsing 0.4 --matter soot";
  for (const double years : {0.001, 1.0, 7.0, 1000.0}) {
    const ThicknessMap map = grown(lattice(2), step, years);
    const double left_um = 0.6 * -std::expm1(-0.5 * years);
    EXPECT_NEAR(layer_of(map, "soot")[0] / left_um, 1, 1e-4) << years;
    EXPECT_NEAR(map.budgets.at("soot").released_cm3, 0.8 * (0.3 * years - left_um), 1e-3) << years;
  }
}

TEST(Recede, FollowsItsLawOnTheBaseAndStopsAtWhatACoatKeeps) {
  EXPECT_NEAR(grown(lattice(2), "recede --first-year 3 --power 0.5 --steady 2", 16).loss_um[0], 44, 1e-3);
  EXPECT_NEAR(grown(lattice(2), "recede --first-year 3 --power 0.5 --straight-after 4", 16).loss_um[0], 15, 1e-3);
  EXPECT_NEAR(grown(lattice(2), "recede --first-year 3 --power 0.5 --during 7:11", 16).loss_um[0], 6, 1e-3);

  const std::string coat = "coat --layer paint --thickness 50um recede --layer paint --steady 2 --keeps 5um";
  EXPECT_NEAR(layer_of(grown(lattice(2), coat, 10), "paint")[0], 30, 1e-3);
  EXPECT_NEAR(layer_of(grown(lattice(2), coat, 100), "paint")[0], 5, 1e-3);
  EXPECT_EQ(grown(lattice(2), coat, 100).loss_um[0], 0);
}

TEST(Recede, CanCountWhatOtherStepsTake) {
  EXPECT_NEAR(grown(lattice(2), "recede --steady 2 recede --steady 5 --counts-others true", 10).loss_um[0], 50, 1e-3);
  EXPECT_NEAR(grown(lattice(2), "recede --steady 7 recede --steady 5 --counts-others true", 10).loss_um[0], 70, 1e-3);
}

TEST(Strip, TakesItsMaterialsFromUnderOthers) {
  const ThicknessMap map = grown(lattice(2),
                                 "coat --layer grime --material soot --thickness 4um coat --layer wax --thickness 2um "
                                 "strip --materials soot,mud --where 0.75");
  EXPECT_EQ(layer_of(map, "grime")[0], 1);
  EXPECT_EQ(layer_of(map, "wax")[0], 2);
}

TEST(Strip, AndExpressionsRefuseAMaterialThatThereIsNoneOf) {
  for (const char* steps : {"strip --materials mud,sot", "coat --layer wax --thickness 1um --where layers_of('sot')"})
    EXPECT_NE(error_of([&] { grown(lattice(2), steps); }).find("soot"), std::string::npos) << steps;
}

TEST(Strip, RenewsTheStepsThatStartAfresh) {
  const std::string steps =
      "coat --layer paint --thickness 90um --at 0 --afresh true thicken --layer soot --rate 1um "
      "marks --name wear --kind spot --removes paint --cover 0.5 --within 10 --power 2 --during 0: --afresh true";
  const ThicknessMap young = grown(lattice(8), steps, 6);
  const ThicknessMap renewed = grown(lattice(8), steps + " strip --renews true --every 10", 36);
  EXPECT_NEAR(renewed.state.at("dose_wear.Y")[0], 0.5 * 0.36, 1e-4);
  EXPECT_NEAR(mean(layer_of(renewed, "paint")), mean(layer_of(young, "paint")), 1e-2);
  EXPECT_NEAR(layer_of(renewed, "soot")[0], 6, 1e-3);
}

TEST(Scale, FallsOffAsFastAsItFormsAndIsAccountedFor) {
  const ThicknessMap old = grown(lattice(2), "--base steel corrode", 40);
  const ThicknessMap ancient = grown(lattice(2), "--base steel corrode", 400);
  const auto held_um = [](const ThicknessMap& map) {
    return layer_of(map, "goethite")[0] / 2.9 + layer_of(map, "lepidocrocite")[0] / 3.1;
  };
  EXPECT_NEAR(held_um(ancient) / held_um(old), 1, 0.01);
  const double gone_um = ancient.budgets.at("iron").released_cm3 + ancient.budgets.at("iron-scale").released_cm3;
  EXPECT_NEAR((held_um(ancient) + gone_um) / ancient.loss_um[0], 1, 1e-3);
}

}  // namespace
}  // namespace patina::test
