// An OBJ of three upright panels, on the tiles 1001, 1002 and 1012.
#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

constexpr int tile_side = 64;

/// Any texel differs from its neighbours, and from those of other tiles.
Image tile_image(int udim) {
  Image image(tile_side, tile_side, 3);
  for (int y = 0; y < tile_side; ++y) {
    for (int x = 0; x < tile_side; ++x)
      std::ranges::copy(std::array{x / 85.0F, y / 85.0F, udim % 100 / 15.0F}, image.at(x, y));
  }
  return image;
}

struct Panels : Workshop {
  explicit Panels(bool has_one_material = true) {
    std::string obj = "mtllib panels.mtl\n";
    std::string mtl;
    for (const int udim : {1001, 1002, 1012}) {
      const int u = udim % 10 - 1;
      const int v = udim / 10 % 10;
      const std::string name = has_one_material ? "<UDIM>" : std::to_string(udim);
      for (const auto& [x, y] : {std::pair(u, v), {u + 1, v}, {u + 1, v + 1}, {u, v + 1}})
        obj += fmt::format("v {} {} 0\nvt {} {}\n", x + 0.1 * u, y + 0.1 * v, x, y);
      obj += fmt::format("usemtl {}\nf -4/-4 -3/-3 -2/-2 -1/-1\n", name);
      if (!has_one_material || mtl.empty())
        mtl += fmt::format("newmtl {0}\nKd 0 0 1\nmap_Kd maps/paint.{0}.png\n", name);
      write(fmt::format("asset/maps/paint.{}.png", udim), encode_png(tile_image(udim)));
    }
    write("asset/panels.obj", obj);
    write("asset/panels.mtl", mtl);
  }

  /// With the least that grows. Returns what the bake said.
  std::string age() const {
    return must(
        "patina preprocess asset/panels.obj -o out/s.exr --resolution 16 --maps exposure --rays 4 2>&1\n"
        "patina grow out/s.exr -o out/t.exr coat --layer dust --thickness 0um");
  }

  Image exported(int udim) const { return decode_image(read(fmt::format("tex/t_basecolor.{}.png", udim)), "tile.png"); }
};

TEST(Udim, TilesComeBackTexelForTexelFromASetOrFromAMaterialEach) {
  for (const bool has_one_material : {true, false}) {
    const Panels panels(has_one_material);
    EXPECT_THAT(panels.age(), HasSubstr("on 3 UDIM tiles"));
    panels.must("mkdir moved && mv asset out moved && patina export moved/out/t.exr -o tex/ --textures basecolor");
    for (const int udim : {1001, 1002, 1012}) {
      EXPECT_THAT(panels.exported(udim).values,
                  testing::Pointwise(testing::FloatNear(1.1F / 255), tile_image(udim).values))
          << udim;
    }
  }
}

TEST(Udim, AMissingTileIsNamedAndThePlainColourStandsIn) {
  const Panels panels;
  panels.must("rm asset/maps/paint.1002.png");
  EXPECT_THAT(panels.age(), HasSubstr("the tile paint.1002.png is missing"));
  panels.must("patina export out/t.exr -o tex/ --textures basecolor");
  EXPECT_EQ(panels.exported(1002).rgba(5, 5), V4f(0, 0, 1, 1));
}

TEST(Udim, ATileThatGoesOrChangesOrIsDamagedStopsTheRun) {
  const Panels panels;
  panels.age();
  panels.must("truncate -s 150 asset/maps/paint.1012.png");
  panels.expect_refusal("patina export out/t.exr -o tex/", 1,
                        "paint.1012.png: this tile of the asset's texture has changed");
  const Outcome damaged = panels.run("patina age asset/panels.obj -o new/ --recipe dust" + small_bake + small_picture);
  EXPECT_EQ(damaged.status, 1);
  EXPECT_THAT(damaged.err, HasSubstr("paint.1012.png: can't read the image"));
  EXPECT_FALSE(panels.has("new/panels.surface.exr"));
  panels.must("rm asset/maps/paint.1012.png");
  panels.expect_refusal("patina render out/t.exr -o t.png" + small_picture, 1,
                        "paint.1012.png: this tile of the asset's texture is missing");
}

TEST(Udim, AReviewDoesNotKeepItsPictureOfATileThatHasChanged) {
  const Panels panels;
  panels.age();
  const std::string review = "patina inspect out -o review.html" + small_picture;
  panels.must("mv out/t.exr out/aged.exr\n" + review + "\ncp asset/maps/paint.1001.png asset/maps/paint.1012.png");
  panels.expect_refusal(review, 1, "paint.1012.png: this tile of the asset's texture has changed");
}

TEST(Udim, ColoursGoInAndOutAsAcescg) {
  const Panels panels;
  // Rec.709's red at half strength, in a file that says so only by its name.
  Image red(4, 4, 3);
  for (std::size_t i = 0; i < red.values.size(); ++i) red.values[i] = std::array{0.6131F, 0.0702F, 0.0206F}[i % 3] / 2;
  panels.write("asset/paint_ACEScg.1001.exr", encode_exr({{&red, {"R", "G", "B"}}}));
  panels.write("asset/panels.mtl", "newmtl <UDIM>\nmap_Kd paint_ACEScg.<UDIM>.exr\n");
  panels.age();
  panels.must(
      "patina export out/t.exr -o tex/ --textures basecolor\n"
      "patina export out/t.exr -o tex/t.mtlx --texture-format exr --texture-colour-space acescg");
  EXPECT_NEAR(linear_from_srgb(panels.exported(1001).values[0]), 0.5, 0.005);
  EXPECT_NEAR(linear_from_srgb(panels.exported(1001).values[1]), 0, 0.002);
  const Image back = decode_image(panels.read("tex/t_basecolor.1001.exr"), "back.exr");
  for (int c = 0; c < 3; ++c) EXPECT_NEAR(back.values[c], red.values[c], 0.002);
  EXPECT_NEAR(linear_colours(back).values[0], 0.5, 0.005);
  EXPECT_THAT(panels.read("tex/t.mtlx"), HasSubstr(R"(colorspace="acescg")"));
  panels.expect_refusal("patina export out/t.exr -o tex/ --texture-colour-space acescg", 2, "add --texture-format exr");
}

// scripts/usd/check_usd.py tests a build that has it.
TEST(Usd, ABuildWithoutItSaysHowToGetIt) {
  const Workshop shop;
  shop.write("a.usda", "#usda 1.0\n");
  shop.must("mkdir bin && cp $(which patina-preprocess patina-export) bin");
  shop.expect_refusal("bin/patina-preprocess a.usda -o s.exr", 1, "run scripts/add-usd");
  shop.expect_refusal("bin/patina-export t.exr -o a.usdz", 1, "run scripts/add-usd");
}

}  // namespace
}  // namespace patina::test
