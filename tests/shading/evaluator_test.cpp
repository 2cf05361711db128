#include "patina/shading/evaluator.h"

#include <gmock/gmock.h>

#include <numeric>

#include "patina/picture/image_files.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina {
namespace {

/// A 1 m square that faces +Z, with a site for each texel of its map, and the source's UVs along X and Y.
struct Wall {
  Mesh mesh = test::quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0});
  SurfaceMap surface;
  ThicknessMap thickness;
  Journal journal;
  int side;

  /// With `is_transposed`, the map's rows run up the wall, as another unwrap might have them.
  explicit Wall(int texels, bool is_transposed = false) : side(texels) {
    std::vector<std::uint32_t> all(side * side);
    std::iota(all.begin(), all.end(), 0);
    Layout layout;
    layout.add_tile({"", 1001, side, side}, all);
    surface.layout = thickness.layout = std::make_shared<Layout>(layout);
    surface.header.parts.resize(1);
    surface.header.bounds_max = {1, 1, 0};
    surface.parts.resize(all.size());
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        const float x = (static_cast<float>(is_transposed ? row : column) + 0.5F) / static_cast<float>(side);
        const float y = 1 - (static_cast<float>(is_transposed ? column : row) + 0.5F) / static_cast<float>(side);
        for (const auto& [name, value] : {std::pair{"position.X", x},
                                          {"position.Y", y},
                                          {"position.Z", 0},
                                          {"normal.X", 0},
                                          {"normal.Y", 0},
                                          {"normal.Z", 1},
                                          {"uv.U", x},
                                          {"uv.V", y},
                                          {"area.Y", 1 / square(side)}}) {
          surface.channels[name].push_back(value);
        }
        surface.joins.push_back((column + 1 < side ? joins_right : 0) | (row + 1 < side ? joins_below : 0));
      }
    }
    thickness.header.stacks.resize(1);
  }

  void set_base(const std::string& toml) {
    thickness.header.materials["base"] = toml;
    thickness.header.stacks[0] = {"base", false, {}};
  }

  /// `thickness_um` takes a site's X.
  void coat(const std::string& toml, const std::function<float(float)>& thickness_um) {
    thickness.header.materials["coat"] = toml;
    thickness.header.stacks[0].layers = {"coat"};
    thickness.layers = {{"coat", "coat", surface.channel("position.X")}};
    for (float& value : thickness.layers[0].thickness_um) value = thickness_um(value);
  }

  TextureUse add_texture(const std::function<V3f(int column, int row)>& pixel, int channel = 0) {
    Image image(side, side, 3);
    for (int i = 0; i < side * side; ++i)
      std::copy_n(pixel(i % side, i / side).getValue(), 3, image.at(i % side, i / side));
    mesh.textures.push_back({"texture.png", encode_png(image, BitDepth::sixteen)});
    return {static_cast<int>(mesh.textures.size()) - 1, channel};
  }

  std::vector<MetallicRoughness> looks() {
    std::vector<MetallicRoughness> looks(surface.site_count());
    Evaluator(surface, mesh, journal)
        .shade_each(thickness, [&](std::size_t site, const Shade& shade, const Palette& palette) {
          looks[site] = metallic_roughness(shade.appearance, shade.finish, palette);
        });
    return looks;
  }

  std::vector<V3f> tilts() { return Evaluator(surface, mesh, journal).tilts(thickness); }
};

TEST(Evaluator, AnAssetLooksAsItCameUntilALayerHidesIt) {
  Wall wall(10, true);
  const auto pixel = [](int column, int row) { return V3f(column, row, 2) / 10; };
  SourceMaterial& material = wall.mesh.materials[0];
  material.base_colour = V4f(1);
  material.roughness = material.metalness = 1;
  material.base_colour_texture = material.metalness_texture = wall.add_texture(pixel);
  material.roughness_texture = {0, 1};
  wall.coat("colour = [0.1, 0.2, 0.3]\nroughness = 0.9", [](float x) { return x < 0.7F ? 0 : 200; });
  const std::vector<MetallicRoughness> looks = wall.looks();
  for (int site = 0; site < 70; ++site) {
    const V3f stored = pixel(site / 10, site % 10);
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(srgb_from_linear(looks[site].base_colour[c]), stored[c], 1e-3);
    EXPECT_NEAR(looks[site].metalness, stored.x, 1e-3);
    EXPECT_NEAR(looks[site].roughness, stored.y, 1e-3);
  }
  EXPECT_LT((looks[85].base_colour - V3f(0.1F, 0.2F, 0.3F)).length(), 1e-3);
  EXPECT_NEAR(looks[85].metalness, 0, 1e-3);
  EXPECT_NEAR(looks[85].roughness, 0.9, 1e-3);
}

TEST(Evaluator, AnAssetsNormalTextureIsGreenUpOnAnyUnwrap) {
  for (const bool is_transposed : {false, true}) {
    Wall wall(8, is_transposed);
    wall.mesh.materials[0].normal_texture = wall.add_texture([](int, int) { return V3f(0.55F, 0.7F, 0.9F); });
    for (const V3f& tilt : wall.tilts()) EXPECT_LT((tilt - V3f(0.125F, 0.5F, 0)).length(), 1e-3);
  }
}

TEST(Evaluator, ATextureFinerThanTheMapIsAveraged) {
  Wall wall(5);
  Wall fine(40);
  wall.mesh.materials[0].base_colour = V4f(1);
  wall.mesh.materials[0].base_colour_texture =
      fine.add_texture([](int column, int) { return V3f(column % 8 == 0 ? 1 : 0); });
  wall.mesh.textures = fine.mesh.textures;
  for (const MetallicRoughness& look : wall.looks()) EXPECT_NEAR(look.base_colour.y, 0.125, 1e-3);
}

TEST(Evaluator, ADamagedTextureIsLeftOutWithAWarning) {
  Wall wall(4);
  wall.mesh.textures.push_back({"torn.png", "no picture"});
  wall.mesh.materials[0].base_colour_texture = {0, 0};
  EXPECT_NEAR(wall.looks()[5].base_colour.x, wall.mesh.materials[0].base_colour.x, 1e-4);
  EXPECT_THAT(wall.journal.warnings(), testing::ElementsAre(testing::HasSubstr("torn.png")));
}

TEST(Evaluator, ThicknessesThatMakeNoSenseCountAsNone) {
  Wall wall(4);
  wall.set_base("reflectance = 0.5");
  wall.coat("reflectance = 0.1", [](float x) { return x < 0.5F ? -3 : std::nanf(""); });
  for (const MetallicRoughness& look : wall.looks()) EXPECT_NEAR(look.base_colour.y, 0.5, 1e-4);
  for (const V3f& tilt : wall.tilts()) EXPECT_EQ(tilt, V3f(0));
}

TEST(Evaluator, AMapOfAnotherSurfaceIsRefused) {
  Wall wall(4);
  wall.thickness = Wall(5).thickness;
  EXPECT_THAT(test::error_of([&] { wall.looks(); }), testing::HasSubstr("not grown on this surface"));
}

TEST(Relief, AnEvenRampTiltsEverySiteDownhillAlikeAtAnyResolution) {
  std::vector<V3f> tilts;
  for (const int side : {8, 40}) {
    Wall wall(side, side == 8);
    wall.coat("reflectance = 0.5", [](float x) { return 1000 * x; });
    for (const V3f& tilt : wall.tilts()) tilts.push_back(tilt);
  }
  EXPECT_LT(tilts[0].x, -0.001);
  for (const V3f& tilt : tilts) EXPECT_LT((tilt - V3f(tilts[0].x, 0, 0)).length(), 1e-6);
}

TEST(Relief, GrainAndMottleBelongToThePlaceAndNotToTheUnwrap) {
  std::array walls{Wall(50), Wall(50, true)};
  for (Wall& wall : walls) wall.set_base("reflectance = 0.4\ngrain = 0.1\nmottle = 0.2");
  const std::array tilts{walls[0].tilts(), walls[1].tilts()};
  const std::array looks{walls[0].looks(), walls[1].looks()};
  for (int site = 0; site < 2500; ++site) {
    const int same_place = site % 50 * 50 + site / 50;
    EXPECT_EQ(tilts[0][site], tilts[1][same_place]);
    EXPECT_EQ(looks[0][site].base_colour, looks[1][same_place].base_colour);
  }
}

TEST(Relief, GrainHasItsSlopeAndIsNeverAsFineAsATexel) {
  for (const int side : {64, 200, 640}) {
    Wall wall(side);
    wall.set_base("reflectance = 0.4\ngrain = 0.1");
    const std::vector<V3f> tilts = wall.tilts();
    double power = 0;
    double shared = 0;
    for (std::size_t site = 1; site < tilts.size(); ++site) {
      power += tilts[site].length2();
      shared += tilts[site].dot(tilts[site - 1]);
    }
    EXPECT_GT(shared / power, 0.6) << "neighbouring texels are alike, at " << side;
    if (side == 640) {
      EXPECT_NEAR(std::sqrt(power / static_cast<double>(tilts.size())), 0.1, 0.02);
    }
  }
}

TEST(Mottle, VariesAColourAboutItsMean) {
  Wall wall(640);
  wall.set_base("reflectance = 0.4\nmottle = 0.1");
  double variance = 0;
  for (const MetallicRoughness& look : wall.looks()) variance += square(look.base_colour.y / 0.4F - 1) / square(640);
  EXPECT_NEAR(std::sqrt(variance), 0.1, 0.03);
  const AppearanceMap map = Evaluator(wall.surface, wall.mesh, wall.journal).evaluate(wall.thickness);
  EXPECT_NEAR(mean_colour(map, wall.surface).y, 0.4, 0.004);
}

}  // namespace
}  // namespace patina
