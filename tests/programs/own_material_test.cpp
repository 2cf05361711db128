#include "patina/picture/image_files.h"
#include "patina/shading/evaluator.h"
#include "weathered.h"
#include "workshop.h"

namespace patina::test {
namespace {

const V3f own_yellow(0.7F, 0.4F, 0.02F);

Mesh tile_of(const std::string& object, const std::string& material, const V3f& colour = V3f(0.8F)) {
  Mesh tile = floor(0.5F, 0, object);
  tile.materials[0].name = material;
  tile.materials[0].base_colour = {colour.x, colour.y, colour.z, 1};
  return tile;
}

/// Its left half is metal.
Mesh half_metal_tile(const std::string& material) {
  Mesh tile = tile_of("Tile", material, {0.7F, 0.68F, 0.66F});
  Image metalness(32, 1, 1);
  std::fill_n(metalness.values.begin(), 16, 1.0F);
  tile.textures.push_back({"metalness.png", encode_png(metalness)});
  tile.materials[0].metalness = 1;
  tile.materials[0].metalness_texture = {.texture = 0, .wrap = {TextureWrap::clamp, TextureWrap::clamp}};
  return tile;
}

Weathered quickly_baked(const Mesh& mesh) {
  BakeOptions options = only({"all"});
  options.rays = 4;
  options.streak_width = PatternLength::percent(5);
  return Weathered(mesh, options, 24);
}

V3f colour_after(Mesh mesh, const std::string& flags, double years) {
  const Weathered baked = quickly_baked(mesh);
  mesh.map_uvs = mesh.source_uvs;
  mesh.triangle_tiles.assign(mesh.triangles.size(), 0);
  Journal journal;
  return mean_colour(Evaluator(baked.map, mesh, journal).evaluate(baked.grow(flags, years)), baked.map);
}

std::string chosen_for(const Mesh& mesh, const std::string& recipe = "auto") {
  Journal journal;
  const Growth growth(options_of("--recipe " + recipe), quickly_baked(mesh).map.header, nullptr, journal);
  const std::string verdict = growth.header_at(0).parameters.at("chosen");
  return verdict.substr(0, verdict.find(' '));
}

TEST(OwnLook, IsThePaintUnlessAnotherIsGivenOrItHasNone) {
  const Mesh yellow = tile_of("Tile", "", own_yellow);
  const V3f unaged = colour_after(yellow, "--recipe dust --set dustiness=0", 0);
  const V3f ours = colour_after(tile_of("Tile", ""), "--recipe painted-steel", 0);
  EXPECT_LT((colour_after(yellow, "--recipe painted-steel", 0) - unaged).length(), 0.002F);
  EXPECT_GT(ours.z, 2 * ours.x);
  EXPECT_EQ(colour_after(yellow, "--recipe painted-steel --set enamel=paint", 0), ours);
  EXPECT_EQ(colour_after(yellow, "--recipe painted-steel --look replace", 0), ours);
  EXPECT_EQ(colour_after(yellow, "--recipe copper", 0), colour_after(tile_of("Tile", ""), "--recipe copper", 0));
}

TEST(OwnLook, WearsThroughToThePrimerAndTheSteel) {
  for (const std::string depth : {"130um", "1mm"}) {
    const std::string flags = "--recipe painted-steel erode --at 0 --thickness " + depth;
    EXPECT_LT((colour_after(tile_of("Tile", "", own_yellow), flags, 0) - colour_after(tile_of("Tile", ""), flags, 0))
                  .length(),
              1e-4F);
  }
}

TEST(OwnLook, CanBeReadByExpressions) {
  const std::string coat = "coat --layer wax --thickness 1um --where ";
  const Weathered flat = quickly_baked(tile_of("Tile", "", own_yellow));
  EXPECT_NEAR(flat.mean_um(layer_of(flat.grow(coat + "own_green+own_roughness", 0), "wax")), 0.9, 1e-3);
  const Weathered mixed = quickly_baked(half_metal_tile(""));
  const std::vector<float> wax = layer_of(mixed.grow(coat + "own_metalness*own_red", 0), "wax");
  EXPECT_NEAR(mixed.mean_um(wax, [](const V3f& p, const V3f&) { return p.x < -0.05F; }), 0.7, 1e-3);
  EXPECT_EQ(mixed.mean_um(wax, [](const V3f& p, const V3f&) { return p.x > 0.05F; }), 0);
}

TEST(OwnLook, IsAsPaleAsItsPartWhereItDoesNotVary) {
  const Weathered flat = quickly_baked(tile_of("Tile", "", own_yellow));
  EXPECT_NEAR(flat.mean_um(layer_of(flat.grow("coat --layer wax --thickness 1um --where own_paleness", 0), "wax")), 1,
              1e-3);
}

TEST(Auto, ChoosesByNamesAndThenByLook) {
  const V3f brown(0.2F, 0.1F, 0.04F);
  for (const auto& [object, material, colour, recipe] :
       std::vector<std::tuple<std::string, std::string, V3f, std::string>>{
           {"Door", "M_OldOAKPlanks.002", V3f(0.8F), "wood"},
           {"wooden_door", "brass", V3f(0.8F), "brass-antique"},
           {"Stand", "RubberWood", V3f(0.03F), "rubber"},
           {"Wheel", "Material", V3f(0.03F), "wheel"},
           {"Stand", "RubberWood", brown, "wood"},
           {"Gate", "Cast-Iron", V3f(0.8F), "cast-iron"},
           {"Gate", "steel", own_yellow, "painted-steel"},
           {"Gate", "steel", V3f(0.8F), "steel-rust"},
           {"Truck", "window_frame", V3f(0.05F), "dirt"},
           {"Crate", "Material", brown, "wood"},
           {"Leader", "Skirt", own_yellow, "dirt"},
       }) {
    EXPECT_EQ(chosen_for(tile_of(object, material, colour)), recipe) << object << " " << material;
  }
  Mesh pane = tile_of("Oak_window", "Material");
  pane.materials[0].transmission = 1;
  EXPECT_EQ(chosen_for(pane), "glass");
  Mesh metal = tile_of("Thing", "", {0.95F, 0.64F, 0.54F});
  metal.materials[0].metalness = 1;
  EXPECT_EQ(chosen_for(metal), "copper");
  metal.materials[0].base_colour = V4f(1);
  metal.materials[0].roughness = 1;
  EXPECT_EQ(chosen_for(metal), "dirt");
}

TEST(Auto, RustsOnlyTheMetalOfATextureAndGrowsFurther) {
  const Weathered tile = quickly_baked(half_metal_tile("wood"));
  const auto left = [](const V3f& p, const V3f&) { return p.x < -0.05F; };
  const auto right = [](const V3f& p, const V3f&) { return p.x > 0.05F; };
  const ThicknessMap young = tile.grow("--recipe auto", 8);
  const ThicknessMap old = tile.grow("--recipe auto", 20);
  EXPECT_GT(tile.mean_um(old.loss_um, left), 1);
  // The wood wears as it does alone.
  EXPECT_NEAR(tile.mean_um(old.loss_um, right) / tile.mean_um(tile.grow("--recipe wood", 20).loss_um, right), 1, 1e-3);
  EXPECT_GT(tile.mean_um(layer_of(old, "grey-wood"), right), 100);
  EXPECT_EQ(tile.mean_um(layer_of(old, "grey-wood"), left), 0);
  const ThicknessMap further = tile.grow("--recipe auto", 20, &young);
  EXPECT_EQ(further.header.stacks, old.header.stacks);
  EXPECT_NEAR(tile.mean_um(further.loss_um) / tile.mean_um(old.loss_um), 1, 0.05);
}

TEST(Auto, SaysWhatItChoseAndTakesAUsersChoicesFirst) {
  const Workshop shop;
  shop.write("studio.toml",
             "include = 'auto'\n[parameters]\ndirtiness = 0\n[[choice]]\nrecipe = 'zinc'\nwords = ['ball']\n");
  const Outcome outcome = shop.run(
      "patina age ball.obj -o out/ --no-glb --no-picture --recipe studio.toml --set wear=2 --part 'Window*=glass?'" +
      small_bake);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::AllOf(testing::ContainsRegex("zinc for Ball.*name has 'ball'"),
                                          testing::HasSubstr("dirt for Floor")));
  Journal journal;
  EXPECT_THAT(layer_of(read_thickness_map(shop / "out/ball.aged.exr", journal), "mud"), testing::Each(0));
  shop.expect_refusal("patina grow out/ball.surface.exr -o a.exr --part 'Window*=glass'", 2, "no part matches");
  shop.write("bad.toml", "[[choice]]\nrecipe = 'zinc'\nhue = [3]\n");
  shop.expect_refusal("patina grow out/ball.surface.exr -o a.exr --recipe bad.toml", 1, "bad.toml:1");
}

TEST(Masks, GoByTextureSetOrByTheColourOfAnIdMap) {
  const Scratch scratch;
  Image ids(2, 1, 3);
  ids.values = {1, 0, 0, 1, 1, 0};
  scratch.write("id_Metal.png", encode_png(ids));
  const auto grow = [&](const std::string& mask) {
    return layer_of(grown(lattice(4), fmt::format("--mask m={} coat --layer wax --thickness 1um --where m",
                                                  (scratch / mask).string())),
                    "wax");
  };
  const auto row = [](float a, float b, float c, float d) {
    return std::vector{a, b, c, d, a, b, c, d, a, b, c, d, a, b, c, d};
  };
  EXPECT_THAT(grow("id_<SET>.png:r"), testing::Pointwise(testing::FloatEq(), row(1, 1, 0, 0)));
  EXPECT_THAT(grow("id_Metal.png:#FFFF00"), testing::Pointwise(testing::FloatEq(), row(0, 0.25F, 0.75F, 1)));
  EXPECT_THAT(error_of([&] { grow("id_Metal.png:#ff8000"); }), testing::HasSubstr("has the colour #ff8000"));
  EXPECT_THAT(error_of([&] { grow("wear_<SET>.png"); }), testing::HasSubstr("Metal, Stone"));
}

TEST(Moss, KeepsToTheShadedSideAndNeedsRain) {
  BakeOptions options = only({"all"});
  options.rays = 16;
  options.streak_width = PatternLength::percent(2);
  const Weathered block(box({-1, 0, -1}, {1, 2, 1}), options, 48);
  const auto green_um = [&](const std::string& flags, const V3f& side) {
    return block.mean_um(layer_of(block.grow("--recipe brick+moss" + flags, 40), "green-algae"), facing(side));
  };
  EXPECT_GT(green_um("", {0, 0, -1}), 4 * green_um("", {0, 0, 1}));
  EXPECT_EQ(green_um(" --rainfall 0", {0, 0, -1}), 0);
}

}  // namespace
}  // namespace patina::test
