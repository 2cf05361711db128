#include <gmock/gmock.h>

#include "patina/core/presets.h"
#include "patina/optics/pattern_kind.h"
#include "patina/patterns/site_marks.h"
#include "wall.h"

namespace patina::test {
namespace {

float difference(const V3f& a, const V3f& b) {
  return delta_e76(lab_from_rgb(a), lab_from_rgb(b));
}

template <class Value>
double deviation_of(const std::vector<Wall::Look>& looks, const Value& value) {
  double sum = 0;
  double squares = 0;
  for (const Wall::Look& look : looks) {
    const double x = value(look);
    sum += x / static_cast<double>(looks.size());
    squares += x * x / static_cast<double>(looks.size());
  }
  return std::sqrt(std::max(squares - sum * sum, 0.0));
}

float green_of(const Wall::Look& look) {
  return look.material.base_colour.y;
}

TEST(Microstructure, EachKindVariesCloseUpAndKeepsTheMeanAtAnyFootprint) {
  for (const std::string& kind : preset_names("kind")) {
    Journal journal;
    if (load_pattern_kind(kind, journal).form >= PatternForm::marks) continue;
    Wall wall(4);
    wall.set_base(fmt::format(
        "reflectance = 0.3\nmicrostructure = [{{ kind = '{}', size = '2mm', height = '10um', contrast = 0.2 }}]",
        kind));
    for (const float footprint_m : {1e-5F, 5e-4F, 2e-3F})
      EXPECT_NEAR(mean_colour_of(wall.looks(80, 1, footprint_m)).y, 0.3, 0.005) << kind << footprint_m;
    const std::vector<Wall::Look> close = wall.looks(80, 1, 1e-5F);
    EXPECT_GT(deviation_of(close, green_of), 1e-3) << kind;
    EXPECT_GT(deviation_of(close, [](const Wall::Look& look) { return look.height_um; }), 0.2) << kind;
    EXPECT_LT(deviation_of(wall.looks(8, 1, 1), green_of), 1e-3) << kind;
  }
}

TEST(Microstructure, EveryPresetHasSomeAndKeepsItsMeanColourThickOrThin) {
  for (const std::string& name : preset_names("material")) {
    Journal journal;
    const Material material = load_material(name, journal);
    EXPECT_FALSE(material.microstructure.empty()) << material.name;
    for (const float thickness_um : {2.0F, 300.0F}) {
      Wall wall(2);
      wall.set_base("reflectance = 0.12");
      wall.coat(material.resolved, [=](float) { return thickness_um; });
      EXPECT_LT(difference(mean_colour_of(wall.looks(48, 1, 1e-4F)), mean_colour_of(wall.looks(1, 1, 4))), 2)
          << material.name << " at " << thickness_um;
    }
  }
}

TEST(Microstructure, BelongsToThePlaceAndTheSeedAndNotToTheMap) {
  std::array walls{Wall(4), Wall(9, true), Wall(4)};
  for (Wall& wall : walls) wall.set_base(wall.preset("goethite"));
  walls[2].thickness.header.seed = 2;
  const std::array looks{walls[0].looks(20, 0.01F), walls[1].looks(20, 0.01F), walls[2].looks(20, 0.01F)};
  for (std::size_t i = 0; i < looks[0].size(); ++i) {
    EXPECT_EQ(looks[0][i].material.base_colour, looks[1][i].material.base_colour);
    EXPECT_EQ(looks[0][i].height_um, looks[1][i].height_um);
    EXPECT_NE(looks[0][i].height_um, looks[2][i].height_um);
  }
}

TEST(Microstructure, APatchLooksTheSameWhateverIsShadedWithIt) {
  Wall wall(8);
  wall.set_base(wall.preset("limestone"));
  wall.coat(wall.preset("goethite"), [](float x) { return x < 0.3F ? 0 : 400 * square(x - 0.3F); });
  wall.coat(
      wall.preset("soot"), [](float x) { return x < 0.7F ? 0 : 50; }, "soot");
  std::vector<SurfacePatch> patches(40);
  for (int i = 0; i < 40; ++i)
    patches[i] = wall.patch_at({static_cast<float>(i * 7 % 40) / 40, 0.4F}, 1e-5F * static_cast<float>(1 << i % 12));
  const Evaluator evaluator(wall.surface, wall.mesh, wall.journal);
  const SurfaceShader shader(evaluator, wall.thickness);
  std::vector<PatchShade> together(patches.size());
  shader.shade(patches, together);
  for (std::size_t i = 0; i < patches.size(); ++i) {
    PatchShade alone;
    shader.shade({&patches[i], 1}, {&alone, 1});
    EXPECT_EQ(alone.shade.appearance.diffuse, together[i].shade.appearance.diffuse) << i;
    EXPECT_EQ(alone.height_um, together[i].height_um) << i;
  }
}

TEST(Microstructure, AThinCrustBreaksIntoIslandsThatOnlyGrow) {
  std::vector<Wall::Look> younger;
  for (const float thickness_um : {1.0F, 3.0F}) {
    Wall wall(2);
    wall.set_base("reflectance = 0.1");
    wall.coat("reflectance = 0.4\nhiding-thickness = '12um'\npatchiness = 1", [=](float) { return thickness_um; });
    const std::vector<Wall::Look> looks = wall.looks(64, 1, 1e-5F);
    const auto is_between = [](const Wall::Look& look) { return green_of(look) > 0.13F && green_of(look) < 0.37F; };
    EXPECT_LT(std::ranges::count_if(looks, is_between), std::ssize(looks) / 3);
    EXPECT_LT(difference(mean_colour_of(looks), wall.mean_of_sites()), 1.5);
    for (std::size_t i = 0; i < younger.size(); ++i) EXPECT_GE(green_of(looks[i]), green_of(younger[i]) - 1e-5F);
    younger = looks;
  }
}

TEST(Microstructure, GrainAndMottleAreGritOfThatSlopeAndThatShare) {
  Wall wall(4);
  wall.set_base("reflectance = 0.4\ngrit = 0.1\nmottle = 0.1");
  const std::vector<Wall::Look> spread = wall.looks(100, 1, 1e-5F);
  EXPECT_NEAR(deviation_of(spread, green_of) / 0.4, 0.1, 0.02);
  EXPECT_NEAR(mean_colour_of(spread).y, 0.4, 0.004);
  const std::vector<Wall::Look> looks = wall.looks(200, 0.1F);
  double power = 0;
  for (std::size_t i = 0; i < looks.size(); ++i) {
    if (i % 200 >= 2) power += 2 * square((looks[i].height_um - looks[i - 2].height_um) / 1000);
  }
  EXPECT_NEAR(std::sqrt(power / (198 * 200)), 0.1, 0.03);
}

TEST(Microstructure, AMistakeNamesItsLine) {
  const auto error = [](const std::string& list) {
    return error_of([&] { parse_material("crust", "colour = '#808080'\nmicrostructure = " + list); });
  };
  EXPECT_THAT(error("[{ kind = 'grits', size = '1mm' }]"), testing::ContainsRegex(":2: .*grit"));
  EXPECT_THAT(error("[{ kind = 'grit' }]"), testing::ContainsRegex(":2: .*size"));
  EXPECT_THAT(error("'grit'"), testing::ContainsRegex(":2: .*list"));
}

TEST(Microstructure, AnyKindOfMarkServesAndAFeatureMayChangeItsKindsNumbers) {
  Wall wall(4);
  wall.set_base(
      "reflectance = 0.3\nmicrostructure = [{ kind = 'chip', size = '9mm', cover = 0.2, contrast = 1, clumping = 0 }]");
  const std::vector<Wall::Look> looks = wall.looks(100, 1, 1e-5F);
  const auto is_chipped = [](const Wall::Look& look) { return green_of(look) > 0.4F; };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(looks, is_chipped)) / 1e4, 0.2, 0.04);
}

TEST(Microstructure, TheBricksOfAStoredMaterialStillShow) {
  Wall wall(4);
  wall.set_base(
      "reflectance = 0.2\nmicrostructure = [{ kind = 'bricks', size = '225mm', height = '2mm', contrast = 1 }]");
  const std::vector<Wall::Look> looks = wall.looks(180, 0.9F, 1e-3F);
  const auto is_mortar = [](const Wall::Look& look) { return look.height_um < -500; };
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(looks, is_mortar)) / 32400, 0.15, 0.05);
  EXPECT_NEAR(mean_colour_of(looks).y, 0.2, 0.01);
}

TEST(Marks, StandNoHigherThanTheyAreDeclaredThoughTheirLayerHasMore) {
  Wall wall(32);
  wall.set_base("reflectance = 0.1");
  wall.coat("reflectance = 0.4", [](float) { return 10; });
  const MarkFamily scuffs{"scuffs", {.key = 3}, {{.layer = "coat", .softness = 0.6F, .weight = 15}}};
  wall.thickness.header.marks = {scuffs};
  wall.thickness.header.stacks[0].marks = {"scuffs"};
  wall.thickness.state[scuffs.dose_channel()].assign(wall.surface.site_count(), 0.01F);
  EXPECT_NEAR(std::ranges::max(wall.looks(100, 1, 1e-5F), {}, &Wall::Look::height_um).height_um, 25, 1);
}

/// White paint on red primer on a black base, with the same chips through both.
struct ChippedWall : Wall {
  static constexpr float dose = 0.35F;

  explicit ChippedWall(int texels) : Wall(texels) {
    set_base("reflectance = 0.02");
    const MarkFamily chips{
        "chips", {.key = 3}, {{.layer = "primer", .is_hole = true}, {.layer = "paint", .is_hole = true}}};
    thickness.header.marks = {chips};
    thickness.header.stacks[0].marks = {"chips"};
    thickness.state[chips.dose_channel()].assign(surface.site_count(), dose);
    coat(
        "colour = [0.6, 0.02, 0.02]\nhiding-thickness = '5um'", [](float) { return 40; }, "primer");
    coat(
        "reflectance = 0.7\nhiding-thickness = '5um'", [](float) { return 80; }, "paint");

    const MarkField field(chips.law);
    const std::vector<RestFrame> frames = part_frames(thickness.header, surface);
    const SiteMarks sites(field, PatternSites::of(surface, frames));
    for (std::size_t site = 0; site < surface.site_count(); ++site) {
      const MarkSamples samples = sites.samples(site);
      const float gone = field.share(samples, field.local_dose(samples, dose), chips.zones[0]).cover[0];
      for (Layer& layer : thickness.layers) layer.thickness_um[site] *= 1 - gone;
    }
  }
};

TEST(Marks, CloseUpACoatIsWholeOrGone) {
  ChippedWall wall(32);
  const std::vector<Wall::Look> looks = wall.looks(100, 1, 1e-5F);
  const auto share_at = [&](float height_um) {
    const auto is_at = [&](const Wall::Look& look) { return std::abs(look.height_um - height_um) < 1; };
    return static_cast<double>(std::ranges::count_if(looks, is_at)) / static_cast<double>(looks.size());
  };
  EXPECT_NEAR(share_at(120), std::exp(-ChippedWall::dose), 0.05);
  EXPECT_GT(share_at(120) + share_at(0), 0.95);
}

TEST(Marks, FromAfarTheirLooksAreMixedAndAPrimerThatGoesWithItsPaintNeverShows) {
  ChippedWall wall(32);
  const V3f expected = mix(V3f(0.02F), V3f(0.7F), std::exp(-ChippedWall::dose));
  for (const V3f& colour : {wall.mean_of_sites(), mean_colour_of(wall.looks(32)), mean_colour_of(wall.looks(128))})
    EXPECT_LT(difference(colour, expected), 2);
}

}  // namespace
}  // namespace patina::test
