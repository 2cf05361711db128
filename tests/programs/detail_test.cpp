#include "patina/core/text.h"
#include "patina/optics/colour.h"
#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// With surface.exr of an upright panel, half a metre a side, whose UVs fill the texture.
class Detail : public testing::Test {
 protected:
  Detail() {
    shop.write(
        "panel.obj",
        "o =Panel\nv 0 0 0\nv 0.5 0 0\nv 0.5 0.5 0\nv 0 0.5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    shop.must("patina preprocess panel.obj -o surface.exr --resolution 96 --rays 8");
  }

  Image colours_at(int size) const {
    shop.must(fmt::format("patina export a.exr -o t/ --textures basecolor --texture-size {}", size));
    return linear_colours(decode_image(shop.read("t/a_basecolor.png"), "basecolor.png"));
  }

  static V3f colour_of(const Image& image, int x, int y) {
    return {image.at(x, y)[0], image.at(x, y)[1], image.at(x, y)[2]};
  }

  Workshop shop;
};

TEST_F(Detail, AFineExportAveragesBackToACoarseOneInTheGrainiestPresets) {
  constexpr int side = 160;
  for (const char* recipe : {"granite", "wood+boards", "bronze"}) {
    shop.must(fmt::format("patina grow surface.exr -o a.exr --recipe {}", recipe));
    const Image coarse = colours_at(side);
    const Image fine = colours_at(4 * side);
    double error = 0;
    for (int texel = 0; texel < side * side; ++texel) {
      const int x = texel % side;
      const int y = texel / side;
      V3f mean(0);
      for (int i = 0; i < 16; ++i) mean += colour_of(fine, 4 * x + i % 4, 4 * y + i / 4) / 16;
      error += delta_e76(lab_from_rgb(mean), lab_from_rgb(colour_of(coarse, x, y))) / (side * side);
    }
    EXPECT_LT(error, 1.7) << recipe;
  }
}

TEST_F(Detail, ListedMarksLieWhereTheExportShowsThemAndHaveTheirArea) {
  shop.write("dabs.toml",
             "form = 'marks'\nsmallest = '15mm'\nlargest = '30mm'\nspacing = 6\nragged = 0\nsoftness = 0.1");
  shop.must(
      "patina grow surface.exr -o a.exr --base limestone marks --kind dabs.toml --cover 0.04 --layer soot "
      "--thickness 20um\npatina inspect a.exr --marks -o marks.csv");
  EXPECT_EQ(shop.must("patina inspect a.exr --marks"), shop.read("marks.csv"));
  const Image colours = colours_at(200);
  double dark_mm2 = 0;
  for (int texel = 0; texel < 200 * 200; ++texel)
    dark_mm2 += colour_of(colours, texel % 200, texel / 200).y < 0.25F ? square(2.5) : 0;

  const std::vector<std::string> rows = split(shop.read("marks.csv"), "\n");
  ASSERT_GT(rows.size(), 12U);
  EXPECT_THAT(rows[0], testing::EndsWith(
                           ",x,y,z,normal_x,normal_y,normal_z,heading_x,heading_y,heading_z,length_mm,width_mm,birth"));
  double listed_mm2 = 0;
  for (const std::string& row : std::span(rows).subspan(1)) {
    if (row.empty()) continue;
    EXPECT_THAT(row, testing::StartsWith("'=Panel,"));
    const std::vector<std::string> cells = split(row, ",");
    const auto from_end = [&](std::size_t column) { return std::stod(cells[cells.size() - column]); };
    listed_mm2 += pi / 4 * from_end(3) * from_end(2);
    EXPECT_LT(from_end(1), 1);
    const Imath::V2i texel(Imath::V2d(from_end(12), 0.5 - from_end(11)) * 400);
    if (std::min(texel.x, texel.y) < 0 || std::max(texel.x, texel.y) >= 200) continue;
    EXPECT_LT(colour_of(colours, texel.x, texel.y).y, 0.15) << row;
  }
  EXPECT_NEAR(listed_mm2 / dark_mm2, 1, 0.2);
  shop.expect_refusal("patina inspect surface.exr --marks", 1, "has no marks");
  shop.expect_refusal("patina inspect a.exr --marks -o marks.png", 2, "CSV");
}

}  // namespace
}  // namespace patina::test
