#include "patina/core/toml.h"
#include "patina/maps/thickness_map.h"
#include "patina/optics/colour.h"
#include "support/weather.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// Green where rain falls, in time, and soot in shelter.
class Fit : public testing::Test {
 protected:
  Fit() {
    shop.write("mine.toml", R"toml(base = "limestone"
years = 10
[parameters]
dirt = { default = 1, range = [0, 10] }
green-colour = { of = "brochantite" }
[[step]]
op = "thicken"
layer = "brochantite"
rate = "0.5um"
where = "max(incline, 0)"
[[step]]
op = "coat"
at = 0
layer = "soot"
thickness = "0.3um"
where = "dirt * (1 - exposure)"
)toml");
    shop.must("patina preprocess ball.obj -o surface.exr --exclude Floor --maps exposure,incline" + small_bake +
              "\npatina grow surface.exr -o aged.exr --recipe mine.toml --years 23 --set green-colour=#406090");
  }

  TomlNode fitted() const { return parse_toml(shop.read("out/fitted.toml"), "fitted"); }
  void expect_the_colour(float tolerance) const {
    const V3f found = parse<Colour>(fitted().find("parameters")->find("green-colour")->text).rgb;
    EXPECT_LT(delta_e76(lab_from_rgb(found), lab_from_rgb(parse<Colour>("#406090").rgb)), tolerance);
  }

  Workshop shop;
};

TEST_F(Fit, RecoversTheValuesOfAMapAndWritesARecipeThatWorksFromItsOwnFolder) {
  shop.must(
      "patina preprocess ball.obj -o surface.exr --maps exposure,incline" + small_bake +
      "\npatina grow surface.exr -o aged.exr --recipe mine.toml --years 23 --set dirt=2.5 --set green-colour=#406090"
      "\npatina fit aged.exr --recipe mine.toml -o out/fitted.toml" +
      small_picture + "\npatina grow surface.exr -o again.exr --recipe out/fitted.toml");
  EXPECT_NEAR(parse<double>(fitted().find("years")->text), 23, 1);
  EXPECT_NEAR(parse<double>(fitted().find("parameters")->find("dirt")->text), 2.5, 0.1);
  expect_the_colour(2);
  EXPECT_TRUE(shop.has("out/fitted.png"));
}

// A bronze of 18 years, with more verdigris, looks all but the same.
TEST_F(Fit, LooksBeyondAYoungerAgeThatNearlyMatches) {
  shop.must(
      "patina preprocess $MODELS/showpiece.glb -o s.exr --resolution 64 --rays 16 --streak-width 1% "
      "--curvature-radius 2%\n"
      "patina grow s.exr -o old.exr --recipe bronze --years 24 --set verdigris=0.7 --set streaking=1.8 "
      "--set soiling=0.5\npatina fit old.exr --recipe bronze --no-picture -o out/fitted.toml");
  EXPECT_NEAR(parse<double>(fitted().find("years")->text), 24, 2.4);
  EXPECT_NEAR(parse<double>(fitted().find("parameters")->find("verdigris")->text), 0.7, 0.07);
}

TEST_F(Fit, MatchesAScansOwnColours) {
  shop.must("patina export aged.exr -o scan.glb\npatina preprocess scan.glb -o scan.exr --maps exposure,incline" +
            small_bake + "\npatina fit scan.exr --recipe mine.toml --set dirt=1 --no-picture -o out/fitted.toml");
  EXPECT_NEAR(parse<double>(fitted().find("years")->text), 23, 4);
  expect_the_colour(5);
  shop.expect_refusal("patina fit scan.exr --recipe dust -o no.toml", 2, "it has no base");
}

TEST_F(Fit, MatchesAPhotograph) {
  shop.must(
      "patina render aged.exr -o photo.png --size 128 --samples 16 --transparent --bounces 0\n"
      "patina fit surface.exr --recipe mine.toml --reference photo.png --set dirt=1 --years 23 --bounces 0 "
      "--no-picture -o out/fitted.toml");
  expect_the_colour(8);
}

TEST_F(Fit, RefusesAReferenceWithNothingToMatch) {
  shop.must("oiiotool --pattern constant:color=0.2,0.4,0.3,1 32x32 4 -o flat.png --mulc 0 -o clear.png");
  const std::string fit = "patina fit surface.exr --recipe mine.toml -o no.toml";
  shop.expect_refusal(fit, 1, "has no texture or vertex colours");
  shop.expect_refusal(fit + " --reference clear.png", 1, "the object has 0 pixels");
  shop.expect_refusal(fit + " --reference flat.png --reference-mask flat.png", 1, "nothing to match");
  shop.expect_refusal("patina fit aged.exr --recipe mine.toml -o mine.toml", 1, "one of the inputs");
}

TEST_F(Fit, ReplacesOnlyThePictureThatItMadeForItsOutput) {
  const std::string fit = "patina fit aged.exr --recipe mine.toml --years 23 --set dirt=1" + small_picture + " -o ";
  shop.must("patina render aged.exr -o statue.png" + small_picture);
  shop.expect_refusal(fit + "statue.toml", 1, "statue.png: this would be replaced");
  shop.must(fit + "other.toml\n" + fit + "other.toml\ncp other.png kept.png");
  shop.expect_refusal(fit + "kept.toml", 1, "didn't make it for kept.toml");
}

TEST_F(Fit, CarriesTheClimateOfAMapOrOfABake) {
  shop.write("city.epw", weather_text());
  shop.write("wet.toml",
             "include = 'mine.toml'\n[[step]]\nop = 'thicken'\nlayer = 'rust-stain'\nrate = '0.05um'\n"
             "where = 'humidity / 75 * so2 / 15'\n");
  const std::string bake = "patina preprocess ball.obj --maps exposure,incline" + small_bake;
  shop.must(bake + " -o plain.exr\n" + bake + " -o city.exr --climate city.epw");
  for (const std::string grown : {"plain.exr --climate arid", "plain.exr --climate marine --so2 40", "city.exr"}) {
    shop.must("patina grow " + grown + " -o a.exr --recipe wet.toml --years 20\n" +
              "patina fit a.exr --recipe wet.toml --set dirt=1 --set green-colour=#8baa9b --years 20 --no-picture "
              "-o out/fitted.toml\npatina grow plain.exr -o b.exr --recipe out/fitted.toml");
    const nlohmann::json wanted = shop.inspect("a.exr");
    const nlohmann::json found = shop.inspect("b.exr");
    EXPECT_EQ(found["parameters"]["climate.rainfall"], wanted["parameters"]["climate.rainfall"]) << grown;
    EXPECT_EQ(found["layers"].back()["mean_um"], wanted["layers"].back()["mean_um"]) << grown;
  }
}

/// A floor whose texture is a scan's: green to the left and bare to the right, where the recipe has it all alike.
class FitToday : public Fit {
 protected:
  FitToday() {
    shop.write("floor.obj", to_obj(floor(2)));
    shop.must("patina preprocess floor.obj -o floor.exr --maps exposure,incline" + small_bake +
              "\npatina grow floor.exr -o real.exr --base limestone coat --layer brochantite --thickness 8um "
              "--where 'x < 0' coat --layer soot --thickness 0.1um --where 0\npatina export real.exr -o scan.glb");
  }

  /// The mean thickness of the green on each half.
  std::array<double, 2> halves_um(const std::string& name) const {
    Journal journal;
    const ThicknessMap map = read_thickness_map(shop / name, journal);
    const SurfaceMap surface = read_surface_map(shop / map.header.surface_path, journal);
    std::array<double, 2> sums{};
    for (Site site = 0; site < surface.site_count(); ++site) {
      sums[surface.channel("position.X")[site] < 0 ? 0 : 1] +=
          map.find_layer("brochantite")->thickness_um[site] * surface.channel("area.Y")[site] / 2;
    }
    return sums;
  }
};

TEST_F(FitToday, PutsAScansColoursInTheirPlacesAndGrowsOnFromThem) {
  const std::string fit =
      "patina fit scan.glb --maps exposure,incline" + small_bake + " --recipe mine.toml --years 10 --no-picture -o ";
  const std::string said = shop.must(fit + "today.exr");
  EXPECT_LT(std::stod(said.substr(said.rfind("places") + 6)), 4) << said;
  const auto [left_um, right_um] = halves_um("today.exr");
  EXPECT_GT(left_um, 4);
  EXPECT_LT(right_um, 0.4);

  shop.must("patina grow today.exr -o later.exr --recipe mine.toml --years +30");
  EXPECT_EQ(shop.inspect("later.exr")["years"], 40);
  EXPECT_NEAR(halves_um("later.exr")[0], left_um + 15, 0.2);
  EXPECT_NEAR(halves_um("later.exr")[1], right_um + 15, 0.2);

  shop.must(fit + "today.exr\ncp floor.exr other.surface.exr");
  shop.expect_refusal(fit + "other.exr", 1, "not the surface map of other.exr");
  shop.expect_refusal("patina fit floor.exr --recipe mine.toml --rays 4 -o no.toml", 2, "--rays: floor.exr is baked");
}

TEST_F(FitToday, IsNamedWhenAScanIsAgedAfresh) {
  shop.must("patina preprocess scan.glb -o scan.exr --maps exposure,incline" + small_bake);
  const auto said = [&](const std::string& words) { return shop.run("patina grow -o a.exr --years 30 " + words).err; };
  EXPECT_THAT(said("scan.exr --recipe mine.toml --base bronze"), testing::ContainsRegex("starts from new.*patina-fit"));
  for (const char* plain : {"floor.exr --recipe mine.toml --base bronze", "scan.exr --recipe mine.toml",
                            "scan.exr --base steel coat --layer paint --material paint#own --thickness 50um"})
    EXPECT_THAT(said(plain), testing::Not(testing::ContainsRegex("from new|error"))) << plain;
}

/// Paint with rust in spots of a given size.
class FitPaint : public testing::Test {
 protected:
  FitPaint() {
    shop.write("paint.toml", R"toml(base = "steel"
years = 10
[parameters]
enamel = { type = "material", default = "paint#own" }
spots = { type = "length", default = "20cm", range = ["1cm", "1m"] }
[[step]]
op = "coat"
layer = "paint"
material = "$enamel"
thickness = "100um"
[[step]]
op = "marks"
kind = "spot"
layer = "goethite"
thickness = "100um"
smallest = "$spots"
largest = "$spots"
cover = 0.03
during = "0:"
)toml");
    shop.write("red.mtl", "newmtl Red\nKd 0.6 0.02 0.02\n");
    shop.write("red.obj", "mtllib red.mtl\nusemtl Red\nv 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\nf 1 2 3 4\n");
    shop.must(
        "patina preprocess red.obj -o red.exr --maps exposure --resolution 64 --rays 16\n"
        "patina grow red.exr -o blue.exr --recipe paint.toml --set enamel=#4070d0 --years 16\n"
        "patina render blue.exr -o photo.png --size 128 --samples 8 --transparent --bounces 0");
  }

  std::string fit(const std::string& flags) const {
    return shop.must(
        "patina fit red.exr --recipe paint.toml --reference photo.png --bounces 0 --no-picture -o f.toml " + flags);
  }

  Workshop shop;
};

TEST_F(FitPaint, OfTheAssetIsHeldAndThePhotographsIsNotTakenForWeathering) {
  const std::string said = fit("--set spots=20cm");
  EXPECT_NEAR(std::stod(said.substr(said.find('=') + 1)), 16, 3) << said;
  EXPECT_GT(std::stod(said.substr(said.find("fitted: colours") + 15)), 20) << "red is not close to blue";
  EXPECT_THAT(said, testing::HasSubstr("keeps its own paint"));
  shop.must("patina grow red.exr -o a.exr --recipe f.toml");
  EXPECT_GT(shop.inspect("a.exr")["colour"]["lab"][1], 25);
}

TEST_F(FitPaint, InFinerSpotsScoresAWorsePattern) {
  const auto pattern = [&](const std::string& size) {
    const std::string said = fit("--set enamel=#4070d0 --years 16 --set spots=" + size);
    return std::stod(said.substr(said.rfind("pattern") + 7));
  };
  EXPECT_GT(pattern("20cm"), 0.9);
  EXPECT_LT(pattern("1cm"), 0.7);
}

}  // namespace
}  // namespace patina::test
