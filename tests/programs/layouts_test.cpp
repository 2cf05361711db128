#include <numeric>

#include "patina/maps/thickness_map.h"

#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

class Layouts : public testing::Test {
 protected:
  void bake(const Mesh& mesh) const {
    shop.write("thing.obj", to_obj(mesh));
    shop.must("patina preprocess thing.obj -o surface.exr --resolution 96 --rays 8 --streak-width 2%");
  }

  /// The thickness of a coat that is as many micrometres thick as an expression says.
  std::vector<float> values_of(const std::string& flags, const std::string& expression) const {
    shop.must(fmt::format(
        "patina grow surface.exr -o a.exr --years 0 {} coat --layer probe --material wax --thickness 1um --where '{}'",
        flags, expression));
    Journal journal;
    return read_thickness_map(shop / "a.exr", journal).find_layer("probe")->thickness_um;
  }

  double joint_share(const std::string& flags) const {
    const std::vector<float> joints = values_of(flags, "joint");
    return std::accumulate(joints.begin(), joints.end(), 0.0) / static_cast<double>(joints.size());
  }

  static Mesh panel(float width_m, float height_m) { return quad({0, 0, 0}, {width_m, 0, 0}, {0, height_m, 0}); }

  Workshop shop;
};

TEST_F(Layouts, AWallHasItsRecipesOwnAndStoneAndMetalOnlyOneThatIsJoined) {
  bake(panel(1.5F, 1.5F));
  EXPECT_NEAR(joint_share("--recipe brick"), 0.18, 0.03);
  for (const char* recipe : {"concrete", "wood", "painted-wood", "limestone+ashlar", "copper+standing-seam",
                             "steel-rust+riveted", "steel-rust+welded", "brick+ashlar"}) {
    const double share = joint_share(std::string("--recipe ") + recipe);
    EXPECT_TRUE(share > 0.004 && share < 0.08) << recipe << ": " << share;
  }
  for (const char* recipe : {"limestone", "copper", "brick+seamless"})
    EXPECT_EQ(joint_share(std::string("--recipe ") + recipe), 0) << recipe;
}

TEST_F(Layouts, ABallAndASlatHaveNoneUnlessItIsJoined) {
  for (const Mesh& mesh : {sphere({0, 1, 0}, 0.5F, 32, "Ball"), panel(3, 0.12F)}) {
    bake(mesh);
    EXPECT_EQ(joint_share("--recipe brick"), 0);
    EXPECT_NEAR(joint_share("--recipe brick+bricks"), 0.18, 0.08);
  }
}

TEST_F(Layouts, AnExportHasItsJointsWhereGrowthHasThem) {
  bake(panel(1, 1));
  const std::vector<float> joints = values_of("--base limestone --recipe bricks", "joint");
  shop.write("dark.toml", "length = '20cm'\nwidth = '10cm'\njoint = '2cm'\njoint-colour = '#000000'");
  const std::vector<float> dark = values_of("--base limestone layout --pattern dark.toml", "joint");
  EXPECT_NE(dark, joints);
  shop.must("rm dark.toml\npatina export a.exr -o t/ --textures basecolor --texture-size 96");
  Journal journal;
  const Image colours = read_image(shop / "t/a_basecolor.png", journal);
  ASSERT_EQ(dark.size(), colours.pixel_count());
  int in_joints = 0;
  for (int site = 0; site < 96 * 96; ++site) {
    const float green = colours.at(site % 96, site / 96)[1];
    in_joints += dark[site] > 0.99F ? 1 : 0;
    EXPECT_TRUE(dark[site] < 0.99F || green < 0.15F) << site;
    EXPECT_TRUE(dark[site] > 0.01F || green > 0.2F) << site;
  }
  EXPECT_GT(in_joints, 500);
}

TEST_F(Layouts, AKindOfOnesOwnIsAFileAndMistakesAreNamed) {
  bake(panel(1, 1));
  shop.write("dabs.toml", "form = 'marks'\nsmallest = '1cm'\nlargest = '4cm'");
  const std::string grow = "patina grow surface.exr -o a.exr --base steel ";
  const std::string marks = "marks --layer wax --thickness 1um --cover 0.3 --kind ";
  const std::vector<float> wax = values_of("--base steel " + marks + "dabs.toml", "wax");
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(wax, [](float um) { return um > 0.2F; })) / (96 * 96), 0.26,
              0.08);
  shop.expect_refusal(grow + marks + "grit", 2, "is microstructure");
  shop.expect_refusal(grow + "layout --pattern brick", 2, "bricks");
  shop.expect_refusal(grow + "layout --pattern bricks --width 1cm", 2, "over half");
}

}  // namespace
}  // namespace patina::test
