#include <gtest/gtest.h>

#include "patina/core/disjoint_sets.h"
#include "patina/core/presets.h"
#include "patina/optics/pattern_kind.h"
#include "patina/patterns/piece_layout.h"
#include "wall_sites.h"

namespace patina::test {
namespace {

MarkLaw law_named(const std::string& kind) {
  Journal journal;
  MarkLaw law = mark_law(load_pattern_kind(kind, journal));
  law.key = law.clump_key = 3;
  return law;
}

struct MarkedWall {
  WallSites wall;
  MarkField field;
  SiteMarks marks{field, wall.sites()};

  MarkedWall(const MarkLaw& law, WallSites sites) : wall(std::move(sites)), field(law) {}

  WallImage at(float dose, const MarkZone& zone = {}) const {
    WallImage image{wall.side};
    for (std::size_t first = 0; first < wall.areas_m2.size(); first += lane_count) {
      const MarkSamples samples = marks.samples(first);
      image.set(first, field.share(samples, field.local_dose(samples, dose), zone).mean);
    }
    return image;
  }

  std::vector<ListedMark> list(float dose) const {
    return list_marks(field, wall.sites(), std::vector(wall.areas_m2.size(), dose));
  }
};

TEST(Marks, CoverWhatAvramisLawSaysAtAnyFootprint) {
  for (const MarkLaw& law : {MarkLaw{.key = 3}, law_named("peel"), law_named("flake"), law_named("film")}) {
    const float least_m = law.clumping > 0 ? 12 : 1;  // a wall with enough of the rarest regions
    for (const bool as_points : {true, false}) {
      for (const float side_m : {least_m, 4 * least_m, 40.0F}) {
        const MarkedWall wall(law, {128, side_m, as_points});
        for (const float dose : {0.02F, 0.2F, 1.0F}) {
          const float expected = -std::expm1(-dose);
          EXPECT_NEAR(wall.at(dose).mean(), expected, 0.22 * expected)
              << law.clumping << ": " << side_m << " m at " << dose << ", " << as_points;
        }
        EXPECT_EQ(wall.at(0).mean(), 0);
        EXPECT_GT(wall.at(8).mean(), 0.999);
      }
    }
  }
}

TEST(Marks, CoverAsMuchHoweverRaggedTheyAre) {
  for (const std::string kind : {"blister", "chip", "film", "freckle", "pit", "spot", "thallus"}) {
    const MarkedWall wall(law_named(kind), {256, 60, true});
    for (const float dose : {0.05F, 0.2F, 0.7F})
      EXPECT_NEAR(wall.at(dose).mean() / -std::expm1(-dose), 1, 0.17) << kind << " at " << dose;
  }
}

TEST(Marks, ThinLinesCoverWhatTheLawSaysOnACoarseMapToo) {
  for (const float side_m : {6.0F, 12.0F, 40.0F}) {
    for (const bool as_points : {true, false}) {
      EXPECT_NEAR(MarkedWall(law_named("scratch"), {256, side_m, as_points}).at(0.003F).mean(), 0.003, 0.0009)
          << side_m << " m, " << as_points;
    }
  }
}

TEST(Marks, ACoarseMapShowsTheMarksOfAFineOne) {
  for (const MarkLaw& law : {MarkLaw{.key = 5, .smallest_m = 0.002F, .largest_m = 0.03F}, law_named("peel")})
    EXPECT_LT(MarkedWall(law, {64, 0.4F}).at(0.15F).error_beside(MarkedWall(law, {256, 0.4F}).at(0.15F)), 0.25);
}

TEST(Marks, OfEveryKindOnlyGrowAndTheirZonesAreNested) {
  for (const std::string& kind : preset_names("kind")) {
    Journal journal;
    if (load_pattern_kind(kind, journal).form != PatternForm::marks) continue;
    const MarkedWall wall(law_named(kind), {24, 0.1F});
    WallImage before{24};
    for (int step = -20; step < 6; ++step) {
      const float dose = std::exp2(static_cast<float>(step) / 2);
      const WallImage cover = wall.at(dose);
      const WallImage inner = wall.at(dose, {.layer = "", .lead = -1});
      const WallImage bled = wall.at(dose, {.layer = "", .bleeds = true});
      for (int i = 0; i < 24 * 24; ++i) {
        ASSERT_GE(cover.values[i], before.values[i] - 1e-6F) << kind;
        ASSERT_LE(inner.values[i], cover.values[i] + 1e-6F) << kind;
        ASSERT_GE(bled.values[i], cover.values[i] - 1e-6F) << kind;
      }
      before = cover;
    }
  }
}

/// The mean of an image at a place beside each mark, in the mark's own radii.
float beside_marks(const MarkedWall& marked, const std::vector<ListedMark>& marks, const WallImage& image, float right,
                   float down) {
  double sum = 0;
  int count = 0;
  for (const ListedMark& mark : marks) {
    const float radius_m = std::sqrt(mark.length_m * mark.width_m) / 2;
    const Imath::V2i texel(V2f(mark.centre.x + right * radius_m, down * radius_m - mark.centre.y) /
                           marked.wall.texel_m);
    if (radius_m < 0.002F || std::min(texel.x, texel.y) < 0 || std::max(texel.x, texel.y) >= image.side) continue;
    sum += image.at(texel.x, texel.y);
    ++count;
  }
  EXPECT_GT(count, 10);
  return static_cast<float>(sum / count);
}

TEST(Marks, ATailHangsBelowItsMarkAsFarAsTheLawSays) {
  const MarkLaw law{.key = 9, .smallest_m = 0.006F, .largest_m = 0.008F, .spacing = 16, .ragged = 0, .tail = 4};
  const MarkedWall wall(law, {500, 1});
  const std::vector<ListedMark> marks = wall.list(0.002F);
  const WallImage tails = wall.at(0.002F, {.layer = "", .bleeds = true});
  EXPECT_GT(beside_marks(wall, marks, tails, 0, 3), 0.85);
  for (const V2f& clear : {V2f(0, 5.5F), V2f(0, -2), V2f(2, 0), V2f(-2, 0), V2f(2, 3)})
    EXPECT_LT(beside_marks(wall, marks, tails, clear.x, clear.y), 0.1) << clear;
}

TEST(Marks, SomeWoundsBleedFarDownAndNoneUpward) {
  MarkLaw law{.key = 9, .smallest_m = 0.006F, .largest_m = 0.008F, .spacing = 16, .ragged = 0};
  const auto stain_at = [&](float down) {
    const MarkedWall wall(law, {500, 1});
    return beside_marks(wall, wall.list(0.002F), wall.at(0.002F, {.layer = "", .bleeds = true}), 0, down);
  };
  EXPECT_LT(stain_at(8), 0.03);
  law.run = 30;
  EXPECT_GT(stain_at(8), 0.15);  // half of them get water
  EXPECT_LT(stain_at(-8), 0.08);
}

TEST(Marks, ACrowdsHazeIsSoftAndLiesBelowItMoreThanAbove) {
  constexpr int side = 300;
  const MarkedWall wall(law_named("peel"), {side, 1});
  const WallImage gone = wall.at(0.2F);
  const WallImage stain = wall.at(0.2F, {.layer = "", .bleeds = true, .softness = 4});
  const auto on_sound_paint = [&](int rows_below) {
    double sum = 0;
    double weight = 0;
    for (int site = 10 * side; site < (side - 10) * side; ++site) {
      const float both = gone.values[site] * (1 - gone.values[site + rows_below * side]);
      sum += both * stain.values[site + rows_below * side];
      weight += both;
    }
    return sum / weight;
  };
  EXPECT_GT(on_sound_paint(6), 1.1 * on_sound_paint(-6));
  EXPECT_LT(on_sound_paint(6), 0.5);
  EXPECT_GT(on_sound_paint(6), 0.05);
}

TEST(Marks, AListedMarkKeepsItsPlaceAtAnyAgeAndResolution) {
  const MarkLaw law{.key = 4, .smallest_m = 0.008F, .largest_m = 0.03F, .spacing = 6};
  const MarkedWall coarse(law, {128, 0.5F});
  const MarkedWall fine(law, {256, 0.5F});
  const std::vector<ListedMark> older = fine.list(0.06F);
  float area_m2 = 0;
  for (const ListedMark& mark : older) area_m2 += pi / 4 * mark.length_m * mark.width_m;
  EXPECT_NEAR(area_m2 / 0.25F, fine.at(0.06F).mean(), 0.003);

  const std::vector<ListedMark> younger = coarse.list(0.02F);
  ASSERT_GT(younger.size(), 20U);
  for (const ListedMark& mark : younger) {
    const auto same = std::ranges::find(older, mark.key, &ListedMark::key);
    ASSERT_NE(same, older.end());
    EXPECT_LT((same->centre - mark.centre).length(), 1e-4F);
    EXPECT_NEAR(same->birth_dose, mark.birth_dose, 1e-6F);
    EXPECT_LT(mark.birth_dose, 0.02F);
  }
}

TEST(Marks, AListedDripPointsDown) {
  MarkLaw law = law_named("drip");
  law.ragged = 0;
  int long_ones = 0;
  for (const ListedMark& mark : MarkedWall(law, {400, 1}).list(0.01F)) {
    if (mark.length_m < 0.04F) continue;
    EXPECT_GT(std::abs(mark.heading.y), 0.98F);
    EXPECT_GT(mark.length_m, 4 * mark.width_m);
    ++long_ones;
  }
  EXPECT_GT(long_ones, 2);
}

TEST(Marks, AHalfPeeledCoatHasLargeBareRegionsWithCrumbsInThem) {
  constexpr int side = 400;
  const WallImage gone = MarkedWall(law_named("peel"), {side, 1}).at(0.7F);
  DisjointSets regions(gone.values.size());
  const auto is_gone = [&](int site) { return gone.values[site] > 0.5F; };
  for (int site = 0; site < side * side; ++site) {
    if (site % side > 0 && is_gone(site) == is_gone(site - 1)) regions.unite(site, site - 1);
    if (site >= side && is_gone(site) == is_gone(site - side)) regions.unite(site, site - side);
  }
  std::map<int, int> sizes;
  for (int site = 0; site < side * side; ++site) ++sizes[static_cast<int>(regions.find(site))];
  int in_large = 0;
  int crumbs = 0;
  for (const auto& [site, size] : sizes) {
    in_large += size > 1600 ? size : 0;  // a square of 10 cm
    crumbs += size < 16 && !is_gone(site) ? 1 : 0;
  }
  EXPECT_GT(in_large, 0.8 * side * side);
  EXPECT_GT(crumbs, 200);
  EXPECT_GT(gone.correlation(20, 0), 0.2);
}

TEST(Marks, OnBoardsPaintPeelsAlongTheGrain) {
  WallSites sites(256, 0.5F);
  const WallImage plain = MarkedWall(law_named("peel"), sites).at(0.7F);
  EXPECT_GT(plain.correlation(0, 8), plain.correlation(8, 0));

  Journal journal;
  const auto boards =
      std::make_shared<LayoutPattern>(piece_layout_from(read_toml(find_preset("layout", "boards"), journal)), 1);
  sites.frame.pieces = std::make_shared<PieceField>(boards, std::vector<FlatFace>{{{0, 0, 1}}}, PieceExtent::everywhere,
                                                    sites.frame.down);
  const WallImage peeled = MarkedWall(law_named("peel"), sites).at(0.7F);
  EXPECT_GT(peeled.correlation(8, 0), peeled.correlation(0, 8) + 0.15);
}

}  // namespace
}  // namespace patina::test
