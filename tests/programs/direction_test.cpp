// Regions, painted ages and strokes.
#include "growth/lattice.h"
#include "patina/maps/state_channels.h"
#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

/// Upright stripes of even width, from u = 0.
std::string striped(const Scratch& folder, const std::string& name, const std::vector<V3f>& colours) {
  constexpr int side = 96;
  Image image(side, side, 3);
  for (std::size_t i = 0; i < image.values.size(); ++i)
    image.values[i] = colours[i / 3 % side * colours.size() / side][static_cast<int>(i % 3)];
  return folder.write(name, encode_png(image));
}

/// Of the lattice's sites whose x and z lie in a window.
double mean_within(const SurfaceMap& surface, const std::vector<float>& values, V2f low, V2f high) {
  std::vector<float> inside;
  for (Site site = 0; site < values.size(); ++site) {
    const V2f place(surface.channel("position.X")[site], surface.channel("position.Z")[site]);
    if (place.x > low.x && place.y > low.y && place.x < high.x && place.y < high.y) inside.push_back(values[site]);
  }
  return mean(inside);
}

TEST(Older, EachPlaceIsAsTheWholeWouldBeAtItsOwnAge) {
  const Scratch folder;
  const SurfaceMap surface = lattice(16);
  const std::string mask = striped(folder, "older.png", {V3f(0), V3f(128 / 255.0F), V3f(127 / 255.0F), V3f(1)});
  for (const std::string recipe : {"--recipe painted-steel", "--recipe bronze+waxing"}) {
    const Channels directed = contents(grown(surface, fmt::format("{} --older {}", recipe, mask), 10));
    for (const auto& [column, years] : {std::pair{1, 0}, {5, 10}, {10, 10}, {14, 40}}) {
      for (const auto& [name, values] : contents(grown(surface, recipe, years)))
        EXPECT_EQ(directed.at(name)[80 + column], values[80 + column]) << name << " at " << years;
    }
  }
}

TEST(Older, GreysBetweenGoWithTheSquareAndOtherPartsAreLeftAlone) {
  const Scratch folder;
  const std::string mask = striped(folder, "older.png", {V3f(0.7F)});
  const ThicknessMap map = grown(lattice(8), "--older West&" + mask + " thicken --layer dust --rate 1um", 10);
  EXPECT_NEAR(layer_of(map, "dust")[0], 10 * 1.4 * 1.4, 0.3);
  EXPECT_NEAR(layer_of(map, "dust")[7], 10, 1e-3);
  EXPECT_EQ(map.header.years, 10);
}

TEST(Regions, EachGrowsItsOwnRecipeAndKeepsItWhenGrownFurther) {
  const Scratch folder;
  const SurfaceMap surface = lattice(16);
  const std::string ids = striped(folder, "ids.png", {{1, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}});
  const std::string rules = " --part " + ids + ":#0000ff=plastic --part East&" + ids + ":#00ff00=none";
  const ThicknessMap young = grown(surface, "--recipe steel-rust" + rules, 10);
  const ThicknessMap old = grown(surface, "--recipe steel-rust", 20, &young);
  const ThicknessMap again = grown(surface, "--recipe steel-rust" + rules, 20, &young);
  EXPECT_EQ(contents(old), contents(again));
  for (const ThicknessMap* map : {&young, &old}) {
    const ThicknessMap steel = grown(surface, "--recipe steel-rust", map->header.years);
    const ThicknessMap plastic = grown(surface, "--recipe plastic", map->header.years);
    EXPECT_NEAR(map->loss_um[1], steel.loss_um[1], 0.05 * steel.loss_um[1]);
    EXPECT_EQ(layer_of(*map, "goethite")[6], 0);
    EXPECT_EQ(map->loss_um[14], 0);
    EXPECT_NEAR(layer_of(*map, "r1-faded")[6], layer_of(plastic, "faded")[6], 0.05 * layer_of(plastic, "faded")[6]);
    EXPECT_EQ(layer_of(*map, "r1-faded")[1], 0);
  }
  const ThicknessMap plain = grown(surface, "--recipe steel-rust", 10);
  EXPECT_THAT(error_of([&] { grown(surface, "--recipe steel-rust" + rules, 20, &plain); }), HasSubstr("first grown"));
}

TEST(Regions, ComeFromVertexColoursToo) {
  SurfaceMap surface = lattice(8);
  for (const char* name : {"colour.R", "colour.G"}) surface.channels[name].assign(64, 0);
  surface.channels["colour.A"].assign(64, 1);
  for (Site site = 0; site < 64; ++site) surface.channels["colour.B"].push_back(site < 16 ? 1 : 0);
  const ThicknessMap map = grown(surface, "--recipe copper --part vertex:#0000ff=none", 10);
  EXPECT_EQ(map.loss_um[15], 0);
  EXPECT_GT(map.loss_um[16], 1);
}

TEST(Regions, ComeFromVertexColoursThatDoNotTintATexture) {
  const Workshop shop;
  striped(shop, "paint.png", {V3f(0.5F)});
  shop.write("floor.ply",
             "ply\nformat ascii 1.0\ncomment TextureFile paint.png\nelement vertex 4\nproperty float x\n"
             "property float y\nproperty float z\nproperty float s\nproperty float t\nproperty uchar red\n"
             "property uchar green\nproperty uchar blue\nelement face 1\nproperty list uchar int vertex_indices\n"
             "end_header\n0 0 0 0 0 0 0 0\n1 0 0 1 0 0 0 255\n1 0 -1 1 1 0 0 255\n0 0 -1 0 1 0 0 0\n4 0 1 2 3\n");
  shop.must("patina preprocess floor.ply -o s.exr" + small_bake +
            "\npatina grow s.exr -o a.exr --recipe copper --part vertex:b=none\n"
            "oiiotool a.exr --ch Y=loss.Y -o loss.exr");
  const Image loss = decode_image(shop.read("loss.exr"), "");
  EXPECT_GT(*loss.at(2, 20), 1);
  EXPECT_EQ(*loss.at(45, 20), 0);
}

TEST(Regions, EachLooksAsItsRecipeDoesAlone) {
  const Workshop shop;
  striped(shop, "ids.png", {V3f(0), V3f(1)});
  striped(shop, "paint.png", {{0.2F, 0.3F, 0.8F}});
  shop.write("floor.mtl", "newmtl Paint\nmap_Kd paint.png\n");
  shop.write("floor.obj",
             "mtllib floor.mtl\nv 0 0 0\nv 1 0 0\nv 1 0 -1\nv 0 0 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
             "usemtl Paint\nf 1/1 2/2 3/3 4/4\n");
  shop.must("patina preprocess floor.obj -o s.exr" + small_bake);
  const auto halves = [&](const std::string& flags) {
    shop.must("patina grow s.exr -o a.exr --years 45 " + flags +
              "\npatina export a.exr -o t/ --textures basecolor --texture-size 48");
    Journal journal;
    const Image image = read_image(shop / "t/a_basecolor.png", journal);
    std::array<V4f, 2> sums{V4f(0), V4f(0)};
    for (int i = 0; i < 48 * 48; ++i) {
      if (std::abs(i % 48 - 23.5) > 2) sums.at(i % 48 / 24) += image.rgba(i % 48, i / 48) / (22 * 48.0F);
    }
    return sums;
  };
  for (const auto& [rest, region, look] : {std::array<std::string, 3>{"painted-steel", "plastic", "auto"},
                                           {"plastic", "painted-steel", "auto"},
                                           {"painted-wood", "painted-steel", "auto"},
                                           {"bronze", "limestone", "replace"}}) {
    SCOPED_TRACE(fmt::format("{} on {}", region, rest));
    const auto both = halves(fmt::format("--look {} --recipe {} --part ids.png={}", look, rest, region));
    EXPECT_LT((both[0] - halves(fmt::format("--look {} --recipe {}", look, rest))[0]).length(), 0.02);
    EXPECT_LT((both[1] - halves(fmt::format("--look {} --recipe {}", look, region))[1]).length(), 0.03);
  }
}

TEST(Strokes, AnAgeMayBeInMonths) {
  const Scratch folder;
  const std::string flags =
      "--recipe painted-steel --set wear=0 --strokes " +
      folder.write("s.obj", "o Scratch@6months_9cm\nv 0.2 0.01 0.5\nv 0.8 0.01 0.5\nl 1 2\n").string();
  const auto paint_um = [&](double years) { return mean(layer_of(grown(lattice(30), flags, years), "paint")); };
  EXPECT_LT(paint_um(0.6), 0.98 * paint_um(0.4));
}

TEST(Strokes, AScratchOpensAtItsAgeAndThenRustsAndSpreads) {
  const Scratch folder;
  const SurfaceMap surface = lattice(100);
  const std::string flags =
      "--recipe painted-steel --set wear=0 --strokes " +
      folder.write("s.obj", "o Scratch@10_3cm.001\nv 0.2 0.01 0.5\nv 0.8 0.01 0.5\nl 1 2\n").string();
  const auto on_line = [&](const std::vector<float>& values) {
    return mean_within(surface, values, {0.4F, 0.49F}, {0.6F, 0.51F});
  };
  const ThicknessMap before = grown(surface, flags, 9.9);
  const ThicknessMap fresh = grown(surface, flags, 10);
  const ThicknessMap old = grown(surface, flags, 40);
  EXPECT_GT(on_line(layer_of(before, "paint")), 100);
  EXPECT_LT(on_line(layer_of(fresh, "paint")), 10);
  EXPECT_GT(mean_within(surface, layer_of(fresh, "paint"), {0, 0}, {1, 0.45F}), 100);
  EXPECT_GT(on_line(old.loss_um), on_line(fresh.loss_um) + 50);
  const auto bare_m2 = [&](const ThicknessMap& map) {
    return 1 - mean(layer_of(map, "paint")) / mean(layer_of(before, "paint"));
  };
  EXPECT_NEAR(bare_m2(fresh), 0.6 * 0.03, 0.007);
  EXPECT_GT(bare_m2(old), 1.2 * bare_m2(fresh));
}

TEST(Strokes, ADentTiltsNormalsTowardsItsMiddle) {
  const Scratch folder;
  const SurfaceMap surface = lattice(50);
  const std::string flags =
      "--recipe copper --strokes " + folder.write("s.obj", "g dent 20cm 5y\r\nv 0.5 0 0.5\r\n").string();
  EXPECT_EQ(variance(grown(surface, flags, 4).state.at(tilt_channels[0])), 0);
  const ThicknessMap map = grown(surface, flags, 5);
  const std::vector<float>& tilts = map.state.at(tilt_channels[0]);
  EXPECT_GT(mean_within(surface, tilts, {0.43F, 0.48F}, {0.47F, 0.52F}), 0.1);
  EXPECT_LT(mean_within(surface, tilts, {0.53F, 0.48F}, {0.57F, 0.52F}), -0.1);
  EXPECT_EQ(mean_within(surface, tilts, {0, 0}, {0.39F, 1}), 0);
  EXPECT_EQ(grown(surface, flags, 9, &map).state.at(tilt_channels[0]), tilts);
}

TEST(Strokes, ALeakRunsDownAndOneThatMissesIsReported) {
  const Workshop shop;
  shop.write("wall.obj", to_obj(quad({10, 0, 0}, {200, 0, 0}, {0, 200, 0})));
  shop.write("s.obj", "o leak_10cm\nv 110 150 1\np 1\no chip\nv 110 150 90\n");
  shop.must("patina preprocess wall.obj -o s.exr --scale 0.01" + small_bake);
  const Outcome outcome = shop.run("patina grow s.exr -o a.exr --recipe limestone --strokes s.obj --quiet");
  EXPECT_THAT(outcome.err, HasSubstr("the stroke 'chip' at 110, 150, 90 misses the model"));
  Journal journal;
  const SurfaceMap surface = read_surface_map(shop / "s.exr", journal);
  const std::vector<float> stain = layer_of(read_thickness_map(shop / "a.exr", journal), "leak");
  const V3d source = V3d(110, 150, 0) * surface.header.source_to_model;
  double lowest = 0;
  for (Site site = 0; site < stain.size(); ++site) {
    const V3d way = V3d(vector_at(surface.vectors("position"), site)) - source;
    if (stain[site] < 0.3) continue;
    EXPECT_TRUE(std::abs(way.x) < 0.12 && way.y < 0.08) << way;
    lowest = std::min(lowest, way.y);
  }
  EXPECT_LT(lowest, -0.7);

  const std::string grow = "patina grow s.exr -o b.exr --recipe dust --strokes s.obj";
  for (const auto& [text, cause] : {std::pair{"o Line\nv 0 0 0\np 1", "s.obj:3: the object 'Line' must be named"},
                                    {"o chip\nv 0 0 0\nl 1 2", "no vertex 2"},
                                    {"o chip\nv 0 nan 0", "s.obj:2"},
                                    {"# nothing", "no lines or points"}}) {
    shop.write("s.obj", text);
    shop.expect_refusal(grow, 1, cause);
  }
}

}  // namespace
}  // namespace patina::test
