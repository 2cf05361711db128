// The tables of service life and stains, and the pages that hold them.
#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// With panel.exr: a square metre at 45 degrees.
class TestSite : public Workshop {
 public:
  TestSite() {
    write("panel.obj", to_obj(quad({0, 0, 0}, {1, 0, 0}, {0, 0.7071F, -0.7071F}, "Panel")));
    must("patina preprocess panel.obj -o panel.exr --resolution 96 --rays 16 --streak-width 2% --curvature-radius 2%");
  }

  nlohmann::json first_row(const std::string& map) const { return inspect(map + " --by part")["rows"][0]; }
};

TEST(ServiceLife, IsTheSameFromOneMapAsFromASequenceAndIsTheLaws) {
  const TestSite site;
  // A share 1 - exp(-cover (t / within)^2) is bare: 1% at 10.0 years, and 5% at 22.6.
  // Marks that crowd would follow that law only on average, over many panels.
  site.write("even.toml", "form = 'marks'\nsmallest = '0.7mm'\nlargest = '3mm'\nclumping = 0\n");
  site.write("coat.toml", R"toml(base = "steel"
[parameters]
wear = 1
[[step]]
op = "coat"
layer = "paint"
thickness = "100um"
[[step]]
op = "corrode"
greening = "0"
[[step]]
op = "marks"
kind = "even.toml"
removes = "paint"
holds = "goethite"
cover = 0.005
within = 10
power = 2
during = "0:"
where = "wear"
)toml");
  const std::string grow = "patina grow panel.exr --recipe coat.toml --set wear=2 --climate marine ";
  site.must(grow + "-o one.exr --years 15\n" + grow + "-o f/%02d.exr --years 0:96 --frame-count 13");
  for (const char* maps : {"one.exr", "f/%02d.exr"}) {
    const nlohmann::json row = site.first_row(maps);
    EXPECT_NEAR(row["years_to_1_percent_rust"], 10, 1.5) << maps;
    EXPECT_NEAR(row["years_to_5_percent_rust"], 22.6, 2) << maps;
    // Marks that have begun to merge are drawn a tenth short of that law, and the table counts what is drawn.
    site.must(fmt::format("{}-o half.exr --years {}", grow, row["years_to_half"].get<double>()));
    EXPECT_NEAR(site.first_row("half.exr")["rusted_share"], 0.5, 0.015) << maps;
  }

  site.must("echo '# changed' >>coat.toml");
  EXPECT_TRUE(site.first_row("one.exr")["years_to_1_percent_rust"].is_null());
  EXPECT_THAT(site.must("patina inspect one.exr --by part"), testing::ContainsRegex("by 15 +over 15"));
}

TEST(ServiceLife, OfGalvanisingHasTheZincThatIsLeftBesideThePanels) {
  const TestSite site;
  site.must("patina grow panel.exr -o a.exr --recipe galvanised-steel --set zinc-thickness=85 --climate C4 --years 10");
  const nlohmann::json row = site.first_row("a.exr");
  const double panel_um = row["panel_zinc_loss_um"];
  EXPECT_GT(panel_um, 2.1 * std::pow(10, 0.813));
  EXPECT_LT(panel_um, 4.2 * std::pow(10, 0.813));
  EXPECT_NEAR(row["zinc_left_um"], 85 - panel_um, 0.2 * panel_um);
  EXPECT_GT(row["years_to_5_percent_rust"], 21);
  EXPECT_LT(row["years_to_5_percent_rust"], 42);
}

TEST(ServiceLife, OfASheetEndsWhenEachFaceHasLostAQuarterOfIt) {
  const TestSite site;
  site.write("sheet.toml", R"toml(base = "steel"
[parameters]
gauge = { type = "length", default = "1mm" }
[[step]]
op = "corrode"
dampness = "0"
[[step]]
op = "recede"
steady = "5"
)toml");
  site.must("patina grow panel.exr -o a.exr --recipe sheet.toml --years 10");
  EXPECT_NEAR(site.first_row("a.exr")["years_to_hole"], 50, 0.5);
}

TEST(SurveyTable, LabelsALawFromMemoryAndAMaterialThatIsUnfit) {
  const TestSite site;
  site.must(
      "patina grow panel.exr -o stone.exr --recipe limestone --years 100\n"
      "for c in rural marine; do patina grow panel.exr -o $c.exr --recipe weathering-steel --climate $c; done");
  const nlohmann::json stone = site.first_row("stone.exr");
  EXPECT_NEAR(stone["loss_um"].get<double>() / stone["panel_loss_um"].get<double>(), 1, 0.3);
  EXPECT_EQ(stone["panel_basis"], "from-memory");
  EXPECT_THAT(site.must("patina inspect stone.exr --by part"), testing::ContainsRegex("from memory.*Tidblad"));
  EXPECT_THAT(site.must("patina inspect marine.exr --by part"), HasSubstr("weathering-steel is unfit for this place"));
  EXPECT_THAT(site.must("patina inspect rural.exr --by part"), Not(HasSubstr("unfit")));
}

TEST(SurveyTable, GivesAStainsAreaAndHowMuchItChangesTheColour) {
  const TestSite site;
  const std::string grow = "patina grow panel.exr --base limestone ";
  const std::string stain = " coat --layer rust-stain --thickness 1um";
  site.must(grow + "-o clean.exr\n" + grow + "-o whole.exr" + stain + "\n" + grow + "-o some.exr" + stain +
            " --where 'x < 0.25m'");
  const auto lab_of = [&](const char* map) {
    const auto lab = site.inspect(map)["colour"]["lab"].get<std::array<double, 3>>();
    return V3d(lab[0], lab[1], lab[2]);
  };
  const nlohmann::json row = site.first_row("some.exr");
  EXPECT_NEAR(row["rust_stain_m2"], 0.25, 0.02);
  EXPECT_NEAR(row["rust_stain_delta_e"], (lab_of("whole.exr") - lab_of("clean.exr")).length(), 0.1);
}

TEST(SurveyTable, FitsAnOldMapASmallModelAndPlastic) {
  const Workshop shop;
  const nlohmann::json old = shop.inspect(source_path("tests/fixtures/version1/aged.exr").string() + " --by part");
  EXPECT_EQ(old["rows"][0]["green_share"], 0) << "it has only tarnished";
  EXPECT_NEAR(old["rows"][0]["panel_loss_um"], 1.359 * std::pow(4, 0.667), 0.02);

  shop.write("tile.obj", to_obj(floor(0.02F)));
  shop.must("patina preprocess tile.obj -o tile.exr" + small_bake + "\npatina grow tile.exr -o a.exr --recipe plastic");
  const std::string table = shop.must("patina inspect a.exr --by part");
  EXPECT_THAT(table, HasSubstr(" 0.000400 "));
  EXPECT_THAT(table, Not(HasSubstr("Low to high")));
  EXPECT_THAT(shop.must("patina inspect a.exr"), Not(HasSubstr("Metal lost")));
}

TEST(ReviewPage, KeepsItsPicturesUntilAnInputChangesAndNeverReplacesAUsers) {
  const Workshop shop;
  const std::string review = "patina inspect out -o review.html" + small_picture;
  const std::string age = "patina age ball.obj -o out/ --no-glb --no-picture" + small_bake;
  shop.must(age + "\n" + review + "\ntouch -d 2001-01-01 out/ball.aged.review.jpg\n" + review);
  EXPECT_EQ(shop.must("date -r out/ball.aged.review.jpg +%Y"), "2001\n");
  const std::string first = shop.read("out/ball.aged.review.jpg");
  shop.must(age + " --years 1\n" + review);
  EXPECT_NE(shop.read("out/ball.aged.review.jpg"), first);
  const auto under_sky = [&](const std::string& colour) {
    shop.must("oiiotool --pattern constant:color=" + colour + " 8x4 3 -o sky.exr\n" + review + " --env sky.exr");
    return decode_image(shop.read("out/ball.aged.review.jpg"), "").values;
  };
  EXPECT_NE(under_sky("1,0.1,0.1"), under_sky("0.1,0.1,1")) << "an edited panorama was missed";
  shop.write("out/ball.aged.review.jpg", "mine");
  shop.expect_refusal(review, 1, "Patina didn't make it");
  shop.expect_refusal("patina inspect out/ball.aged.exr out/ball.aged.exr -o no.csv", 2, "make only a page");
}

}  // namespace
}  // namespace patina::test
