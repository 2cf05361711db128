#include "growth/lattice.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

ThicknessMap thickness_in(const Scratch& folder, const std::string& file) {
  Journal journal;
  return read_thickness_map(folder / file, journal);
}

SurfaceMap surface_in(const Scratch& folder, const std::string& file) {
  Journal journal;
  return read_surface_map(folder / file, journal);
}

TEST(Grow, AFrameIsTheSameAloneInAChunkOrInTheWholeRun) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr" + small_bake + R"(
    grow() {
      patina grow surface.exr --recipe copper --years 0:40 --frame-count 6 --first-frame 1001 --easing eased "$@" \
        polish --at 3 deposit --layer dust --thickness 1um --model relaxed --during 1: --where 'thickness < 9um'
    }
    grow -o 'whole/a.%04d.exr'
    grow -o 'chunk/a.####.exr' --frames 1003-1005x2
    grow -o 'alone/a.%04d.exr' --frames 1005)");
  EXPECT_EQ(shop.must("ls chunk"), "a.1003.exr\na.1005.exr\n");
  EXPECT_TRUE(shop.read("whole/a.1005.exr") == shop.read("chunk/a.1005.exr"));
  EXPECT_TRUE(shop.read("whole/a.1005.exr") == shop.read("alone/a.1005.exr"));
  EXPECT_EQ(thickness_in(shop, "whole/a.1006.exr").header.years, 40);
}

TEST(Grow, ARerunSkipsOnlyTheFramesThatAreUpToDate) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr --maps incline" + small_bake);
  const std::string recipe =
      "[define]\nmask = '1'\n[[step]]\nop = 'thicken'\nlayer = 'dust'\nrate = '1um'\nwhere = 'mask'";
  shop.write("mine.toml", recipe);
  const auto rerun = [&](const std::string& flags) {
    const Outcome outcome =
        shop.run("patina grow surface.exr -o f/%d.exr --years 0:3 --frame-count 4 --recipe mine.toml " + flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  };
  rerun("--frames 1-3");
  EXPECT_THAT(rerun(""), HasSubstr("skipped 3 of 4"));
  shop.must("truncate -s -40 f/2.exr");
  EXPECT_THAT(rerun("--threads 1"), HasSubstr("skipped 3 of 4"));
  shop.write("mine.toml", std::string(recipe).replace(recipe.find("'1'"), 3, "'2'"));
  for (const char* flags :
       {"", "--seed 2", "--part '*=none' --part Ball=mine.toml", "--part Ball=mine.toml --part '*=none'"}) {
    EXPECT_THAT(rerun(flags), testing::Not(HasSubstr("skipped"))) << flags;
  }
}

TEST(Grow, GivesTheSameForAnyThreadsAndInTwoCommands) {
  const Workshop shop;
  shop.must(R"(patina preprocess ball.obj -o surface.exr --maps incline --resolution 512
    first='--base copper deposit --layer cuprite --thickness 2um --model relaxed spread --layer soot --thickness 1um --granularity 1%'
    second='relax --layer cuprite --radius 1% deposit --layer dust --thickness 1um --model ballistic erode --thickness 1um'
    patina grow surface.exr -o one.exr --threads 1 $first $second
    patina grow surface.exr -o three.exr --threads 3 $first $second
    patina grow surface.exr -o first.exr $first
    patina grow first.exr -o second.exr $second)");
  EXPECT_TRUE(shop.read("one.exr") == shop.read("three.exr"));
  EXPECT_TRUE(contents(thickness_in(shop, "one.exr")) == contents(thickness_in(shop, "second.exr")));
}

TEST(Grow, RelaxCarriesALayerAcrossSeamsAndKeepsItsVolume) {
  const Scratch folder;
  folder.write("box.obj", to_obj(box({0, 0, 0}, {1, 0.7F, 0.5F})));
  folder.must(R"(patina preprocess box.obj -o surface.exr --maps incline --resolution 128
    patina grow surface.exr -o lid.exr coat --layer wax --thickness 10um --where 'incline > 0.5'
    patina grow lid.exr -o relaxed.exr relax --layer wax --radius 10cm)");
  const SurfaceMap surface = surface_in(folder, "surface.exr");
  const std::vector<float> wax = layer_of(thickness_in(folder, "relaxed.exr"), "wax");
  double on_lid = 0;
  double on_walls = 0;
  for (Site site = 0; site < wax.size(); ++site) {
    (surface.channel("incline.Y")[site] > 0.5F ? on_lid : on_walls) += wax[site] * surface.channel("area.Y")[site];
  }
  EXPECT_NEAR(on_lid + on_walls, 10 * 0.5, 1e-3);
  // Diffusion by a root mean square of r carries a strip r / (2 sqrt(pi)) wide over a straight edge.
  const double expected = 10 * 3 * 0.1 / (2 * std::sqrt(pi));
  EXPECT_NEAR(on_walls, expected, 0.25 * expected);
}

/// The mean difference between the wax that `mask` gives, in micrometres, and a channel of the surface.
double mask_error(const Scratch& folder, const std::string& mask,
                  const std::function<float(const SurfaceMap&, Site)>& expected) {
  folder.must("patina grow surface.exr -o masked.exr --mask 'wear=" + mask +
              "' coat --layer wax --thickness 1um --where wear");
  const SurfaceMap surface = surface_in(folder, "surface.exr");
  std::vector<float> errors = layer_of(thickness_in(folder, "masked.exr"), "wax");
  for (Site site = 0; site < errors.size(); ++site) errors[site] = std::abs(errors[site] - expected(surface, site));
  return mean(errors);
}

TEST(Grow, APaintedMaskLiesOnTheOriginalUvsAfterAFreshUnwrap) {
  const Scratch folder;
  // The mesh's u is x, across two UDIM tiles, and its v is -z.
  folder.write("strip.obj",
               "v 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 0 -1\nv 1 0 -1\nv 2 0 -1\n"
               "vt 0 0\nvt 1 0\nvt 2 0\nvt 0 1\nvt 1 1\nvt 2 1\nf 1/1 2/2 5/5 4/4\nf 2/2 3/3 6/6 5/5\n");
  folder.must(R"(patina preprocess strip.obj -o surface.exr --maps incline --resolution 64 --unwrap always
    oiiotool --pattern fill:top=1,0,0:bottom=0,0,0 256x256 3 -d uint8 -o 'wéar 1.png'
    oiiotool --pattern fill:left=0:right=1 256x256 1 -d uint16 -o wear.1002.png)");
  const auto v = [](const SurfaceMap& surface, Site site) { return -surface.channel("position.Z")[site]; };
  const auto second_u = [](const SurfaceMap& surface, Site site) {
    return saturate(surface.channel("position.X")[site] - 1);
  };
  EXPECT_LT(mask_error(folder, "wéar 1.png:r", v), 0.01);
  EXPECT_LT(mask_error(folder, "wear.<UDIM>.png", second_u), 0.01);
}

TEST(Grow, AVolumeIsAMask) {
  const Workshop shop;
  shop.must(R"(patina preprocess ball.obj -o surface.exr --maps incline,exposure --resolution 64 --rays 4
    patina grow surface.exr -o ramp.exr coat --layer dust --thickness 1um --where '1 + x'
    patina export ramp.exr -o ramp.vdb)");
  EXPECT_LT(mask_error(shop, "ramp.vdb",
                       [](const SurfaceMap& surface, Site site) { return 1 + surface.channel("position.X")[site]; }),
            0.02);
}

TEST(Grow, RefusesALateFramesMistakeBeforeWritingTheFirst) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr --maps incline" + small_bake);
  const std::string grow = "patina grow surface.exr --years 0:90 --frame-count 3 ";
  shop.expect_refusal(grow + "-o %d.exr polish --every 0.05", 2, "1000 repeats");
  shop.expect_refusal(grow + "-o %d.exr --recipe copper", 1, "--maps");
  shop.expect_refusal(grow + "-o one.exr polish", 2, "%04d");
}

TEST(Grow, APartsOwnRecipeFileIsNotTakenFromAnotherFolderWhenItGrowsOn) {
  const Workshop shop;
  shop.must("mkdir looks\npatina preprocess ball.obj -o surface.exr" + small_bake);
  shop.write("looks/mine.toml", "include = 'zinc'");
  shop.must("patina grow surface.exr -o a.exr --recipe copper --part Ball=looks/mine.toml --years 2");
  const std::string further = "patina grow a.exr -o b.exr --recipe copper --years 4";
  shop.write("mine.toml", "include = 'lead'");
  shop.expect_refusal(further, 2, "give it with --part");
  shop.must("cp looks/mine.toml .\n" + further);
}

}  // namespace
}  // namespace patina::test
