#include <gmock/gmock.h>

#include "growth/lattice.h"

namespace patina::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::Pointwise;

/// Heights in particles, after `count` of them a site.
std::vector<float> deposited(const std::string& model, int count, Site side = 256) {
  const std::string command =
      fmt::format("deposit --layer dust --particle 1um --thickness {}um --model {}", count, model);
  return layer_of(grown(lattice(side, true), command), "dust");
}

TEST(Deposit, AtRandomHasAVarianceEqualToItsMean) {
  for (const int count : {1, 4, 16, 64, 1000}) {
    const std::vector<float> heights = deposited("random", count);
    EXPECT_NEAR(mean(heights) / count, 1, 0.01) << count;
    EXPECT_NEAR(variance(heights) / count, 1, 0.03) << count;
  }
}

// The figures are those of one particle at a time, in a wholly random order, on the same periodic lattice.
TEST(Deposit, RelaxedHasTheVariancesOfTheSerialModelAndLosesNoParticle) {
  for (const auto& [count, expected] : {std::pair(4, 0.37), std::pair(16, 0.45), std::pair(64, 0.53)}) {
    const std::vector<float> heights = deposited("relaxed", count);
    EXPECT_NEAR(variance(heights), expected, 0.02) << count;
    EXPECT_NEAR(mean(heights), count, 3 * std::sqrt(count) / 256) << count;
  }
}

TEST(Deposit, BallisticHasTheSpeedAndVarianceOfTheSerialModel) {
  EXPECT_NEAR(variance(deposited("ballistic", 4)), 10.4, 0.4);
  EXPECT_NEAR((mean(deposited("ballistic", 256)) - mean(deposited("ballistic", 128))) / 128, 3.32, 0.05);
}

TEST(Deposit, KeepsItsStatisticsOnAMapOfSeveralChunks) {
  EXPECT_NEAR(variance(deposited("relaxed", 16, 512)), 0.45, 0.02);
}

TEST(Deposit, WithAGranularityIsTheSameAtAnyResolution) {
  const std::string command = "deposit --layer dust --thickness 4um --particle 1um --granularity 8cm";
  const std::vector<float> coarse = layer_of(grown(lattice(96), command), "dust");
  const std::vector<float> fine = layer_of(grown(lattice(288), command), "dust");
  std::vector<float> centres;
  for (Site site = 0; site < coarse.size(); ++site)
    centres.push_back(fine[(site / 96 * 3 + 1) * 288 + site % 96 * 3 + 1]);
  EXPECT_GT(correlation(coarse, centres), 0.97);
}

TEST(Granularity, NeverJoinsTwoParts) {
  const std::vector<float> coat =
      layer_of(grown(lattice(64), "coat --layer wax --thickness 1um --granularity 30cm --where part(East)"), "wax");
  for (Site site = 0; site < coat.size(); ++site) ASSERT_EQ(coat[site], site % 64 < 32 ? 0 : 1);
}

TEST(Spread, CrossesTheLatticeOnlyAboveThePercolationThreshold) {
  const auto far_cover = [](double open) {
    const std::string command =
        fmt::format("spread --layer dust --thickness 1um --reach 1km --seeds x<0.01 --blocked {}", 1 - open);
    const std::vector<float> patches = layer_of(grown(lattice(256), command), "dust");
    float covered = 0;
    for (Site row = 0; row < 256; ++row) covered += patches[row * 256 + 255];
    return covered / 256;
  };
  // Site percolation on a square lattice needs 0.593 of the sites open.
  EXPECT_GT(far_cover(0.62), 0.15);
  EXPECT_EQ(far_cover(0.565), 0);
}

TEST(Spread, TravelsAboutItsReach) {
  const std::string command = "spread --layer dust --thickness 1um --reach 50cm --edge 1mm --blocked 0 --seeds ";
  EXPECT_NEAR(mean(layer_of(grown(lattice(128), command + "x<0.01"), "dust")), 0.5, 0.06);
  // Up the rows of a large map, a patch crosses several of the search's blocks.
  EXPECT_NEAR(mean(layer_of(grown(lattice(512), command + "z>0.99"), "dust")), 0.5, 0.06);
}

const std::string two_coats =
    "coat --layer cuprite --thickness 4um --where x coat --layer brochantite --thickness 6um --where z ";

std::vector<float> heights_after(const std::string& steps) {
  const ThicknessMap map = grown(lattice(16), two_coats + steps);
  std::vector<float> heights(map.loss_um.size());
  for (const Layer& layer : map.layers)
    std::ranges::transform(heights, layer.thickness_um, heights.begin(), std::plus());
  return heights;
}

TEST(Erode, TwiceIsOnceByTheSumAndTakesTheTopFirst) {
  const ThicknessMap twice = grown(lattice(16), two_coats + "erode --thickness 1.5um erode --thickness 2um");
  const ThicknessMap once = grown(lattice(16), two_coats + "erode --thickness 3.5um");
  for (const char* name : {"cuprite", "brochantite"}) {
    EXPECT_THAT(layer_of(twice, name), Pointwise(FloatNear(1e-5), layer_of(once, name)));
  }
  EXPECT_FLOAT_EQ(layer_of(once, "cuprite").back(), 4 * 15.5F / 16);
  EXPECT_FLOAT_EQ(layer_of(once, "brochantite").back(), 6 * 15.5F / 16 - 3.5F);
  EXPECT_EQ(layer_of(once, "cuprite").front(), 0);
}

TEST(Level, IsTheLeastHeightAfterFillAndTheGreatestAfterPolish) {
  const std::vector<float> before = heights_after("");
  const std::vector<float> filled = heights_after("fill --layer wax --level 5um");
  const std::vector<float> polished = heights_after("polish --level 5um");
  for (std::size_t site = 0; site < before.size(); ++site) {
    EXPECT_NEAR(filled[site], std::max(before[site], 5.0F), 1e-5);
    EXPECT_NEAR(polished[site], std::min(before[site], 5.0F), 1e-5);
  }
}

TEST(Polish, SmoothsTheFinishUntilSomethingGrows) {
  EXPECT_THAT(grown(lattice(4), two_coats + "polish --finish 0.8").polish, Each(0.8F));
  EXPECT_THAT(grown(lattice(4), "polish coat --layer dust --thickness 5um").polish, Each(testing::Lt(0.01)));
}

TEST(Coat, OfABuriedLayerMakesANewOne) {
  const std::string wax = "coat --layer wax --thickness 1um ";
  const ThicknessMap map = grown(lattice(4), wax + wax + "coat --layer dust --thickness 1um " + wax);
  EXPECT_THAT(map.header.stacks[0].layers, testing::ElementsAre("wax", "dust", "wax_2"));
  EXPECT_THAT(layer_of(map, "wax"), Each(2));
}

TEST(Convert, PutsItsProductJustOverTheSource) {
  const ThicknessMap map =
      grown(lattice(16), two_coats + "convert --layer cuprite --into tenorite --thickness 1um --expansion 2");
  EXPECT_THAT(map.header.stacks[0].layers, testing::ElementsAre("cuprite", "tenorite", "brochantite"));
  EXPECT_FLOAT_EQ(layer_of(map, "tenorite").back(), 2);
  EXPECT_FLOAT_EQ(layer_of(map, "tenorite").front(), 2 * 4 * 0.5F / 16);
  EXPECT_NEAR(mean(layer_of(map, "cuprite")) + mean(layer_of(map, "tenorite")) / 2, 2, 1e-5);
}

TEST(Thicken, FollowsItsLawHoweverTheYearsAreDivided) {
  for (const auto& [law, expected] :
       {std::pair("linear", 30.0), {"parabolic", 2 * std::sqrt(15)}, {"logarithmic", 8}}) {
    for (const char* where : {"1", "1+0*age"}) {
      const std::string command = fmt::format("thicken --layer dust --rate 2um --law {} --where {}", law, where);
      EXPECT_THAT(layer_of(grown(lattice(2), command, 15), "dust"), Each(FloatNear(expected, 1e-4))) << command;
    }
  }
}

TEST(Relax, MovesMaterialByItsRadius) {
  const SurfaceMap surface = lattice(129);
  const std::vector<float> blur = layer_of(
      grown(surface,
            "coat --layer wax --thickness 1mm --where distance(0.5,0,0.5)<1mm relax --layer wax --radius 12cm"),
      "wax");
  double moment = 0;
  for (Site site = 0; site < blur.size(); ++site) {
    moment += blur[site] *
              (square(surface.channel("position.X")[site] - 0.5F) + square(surface.channel("position.Z")[site] - 0.5F));
  }
  EXPECT_NEAR(mean(blur) * 129 * 129, 1000, 0.1);
  EXPECT_NEAR(std::sqrt(moment / 1000), 0.12, 0.006);
}

/// The lattice folded along x = 0.5 into a groove that opens upward.
SurfaceMap groove(double degrees) {
  SurfaceMap surface = lattice(200);
  const float sine = std::sin(radians(degrees / 2));
  const float cosine = std::cos(radians(degrees / 2));
  for (Site site = 0; site < surface.site_count(); ++site) {
    const float along = surface.channels["exposure.Y"][site] - 0.5F;
    surface.channels["position.X"][site] = along * sine;
    surface.channels["position.Y"][site] = std::abs(along) * cosine;
    surface.channels["normal.X"][site] = -std::copysign(cosine, along);
    surface.channels["normal.Y"][site] = sine;
  }
  return surface;
}

TEST(Offset, LeavesTheBandThatABallCannotReach) {
  for (const double degrees : {45.0, 90.0, 120.0}) {
    const double band =
        mean(layer_of(grown(groove(degrees), "offset --layer wax --thickness 1um --radius 10cm"), "wax")) / 2;
    EXPECT_NEAR(band * std::tan(radians(degrees / 2)), 0.1, 0.01) << degrees;
  }
  EXPECT_THAT(layer_of(grown(lattice(32), "offset --layer wax --thickness 1um --radius 10cm"), "wax"), Each(0));
}

}  // namespace
}  // namespace patina::test
