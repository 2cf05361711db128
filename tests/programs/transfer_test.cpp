#include "patina/mesh/measures.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/shading/evaluator.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

const std::string bare_bake = " --maps incline --resolution 96";

/// A stored thickness map, with its surface.
struct StoredLayers {
  Journal journal;
  ThicknessMap layers;
  PreparedSurface surface;

  StoredLayers(const Scratch& scratch, const std::string& name)
      : layers(read_thickness_map(scratch / name, journal)),
        surface(load_surface(scratch / layers.header.surface_path, journal)) {}

  V3f vector(const std::string& name, Site site) const {
    const auto [x, y, z] = surface.map.vectors(name);
    return {x[site], y[site], z[site]};
  }

  /// The greatest difference of a layer from a function of the position.
  float error(const std::string& layer, const std::function<float(const V3f&)>& expected_um) const {
    float most = 0;
    for (Site site = 0; site < surface.map.site_count(); ++site) {
      const float thickness_um = layers.find_layer(layer)->thickness_um[site];
      most = std::max(most, std::abs(thickness_um - expected_um(vector("position", site))));
    }
    return most;
  }
};

/// Makes aged.exr: a ball about (0, 1, 0), whose soot is 10 um thick for each metre of its height.
void age_fine_ball(const Workshop& shop) {
  shop.write("fine.obj", to_obj(sphere({0, 1, 0}, 0.5F, 48)));
  shop.must("patina preprocess fine.obj -o fine.exr" + bare_bake +
            "\npatina grow fine.exr -o aged.exr --base copper coat --layer soot --thickness 10um --where 'y / 1m' "
            "marks --kind pit --cover 0.2 --depth 5um");
}

TEST(Transfer, CarriesLayersAndMarksToACoarserMeshAtAnotherScale) {
  const Workshop shop;
  age_fine_ball(shop);
  shop.write("coarse.obj", to_obj(sphere({0, 1, 0}, 0.5F, 16, "Other")));
  shop.must(
      "patina preprocess coarse.obj -o coarse.exr --scale 2 --unwrap always --maps incline --resolution 32\n"
      "patina transfer aged.exr --onto coarse.exr -o moved.exr");
  const StoredLayers from(shop, "aged.exr");
  const StoredLayers moved(shop, "moved.exr");
  EXPECT_LT(moved.error("soot", [](const V3f& p) { return 5 * p.y; }), 0.25F);
  EXPECT_EQ(moved.layers.header.marks, from.layers.header.marks);
  EXPECT_THAT(moved.layers.state.at("dose_marks.Y"), testing::Each(testing::FloatNear(0.2F, 1e-5F)));
  const V3d at_rest = V3d(0, 3, 0) * moved.layers.header.rest_frames[0];
  EXPECT_LT((at_rest - V3d(0, 1.5, 0) * from.layers.header.rest_frames[0]).length(), 1e-6);
}

TEST(Transfer, PutsTheFineMeshsShapeInTheNormalTexture) {
  const Workshop shop;
  const auto rippled = [](float u, float v) { return V3f(u, v, 0.008F * std::sin(8 * pi * u)); };
  shop.write("fine.obj", to_obj(sheet(rippled, 128, 1, "Sheet")));
  shop.write("flat.obj", to_obj(quad({0, 0, 0}, {1, 0, 0}, {0, 1, 0})));
  shop.must("patina preprocess fine.obj -o fine.exr" + bare_bake + "\npatina preprocess flat.obj -o flat.exr" +
            bare_bake +
            "\npatina grow fine.exr -o aged.exr --base gold\npatina transfer aged.exr --onto flat.exr -o moved.exr"
            "\npatina grow moved.exr -o later.exr polish\npatina export later.exr -o flat.glb");
  Journal journal;
  const Mesh flat = import_mesh(shop / "flat.glb", {}, journal);
  const SourceMaterials look(flat, journal);
  for (int i = 1; i < 20; ++i) {
    const V2f weights(0.045F * i, 0.05F);
    const float x = interpolate(flat.positions, flat.triangles[0], weights).x;
    const V3f expected = V3f(-0.008F * 8 * pi * std::cos(8 * pi * x), 0, 1).normalized();
    EXPECT_LT((look.at(0, weights, 0).normal - expected).length(), 0.03F) << x;
  }
}

TEST(Transfer, FollowsTheSameMeshWhenItIsToppledAndLetsItGrowOn) {
  const Workshop shop;
  age_fine_ball(shop);
  const Imath::M44f topple =
      Imath::M44f().setAxisAngle(V3f(0, 0, 1), 1.2F) * Imath::M44f().setTranslation(V3f(3, 0, 1));
  shop.write("fallen.obj", to_obj(transformed(sphere({0, 1, 0}, 0.5F, 48), topple)));
  for (const char* unwrap : {"auto", "always"}) {
    shop.must("patina preprocess fallen.obj -o fallen.exr" + bare_bake + " --unwrap " + unwrap +
              "\npatina transfer aged.exr --onto fallen.exr -o moved.exr"
              "\npatina grow moved.exr -o later.exr coat --layer soot --thickness 1um --where 'y / 1m + 1'");
    const StoredLayers later(shop, "later.exr");
    const Imath::M44f upright = topple.inverse();
    EXPECT_LT(later.error("soot", [&](const V3f& p) { return 10 * (p * upright).y + p.y + 1; }), 0.15F) << unwrap;
    const V3d at_rest = V3d(V3f(0.5F, 1, 0) * topple) * later.layers.header.rest_frames[0];
    EXPECT_LT((at_rest - V3d(0.5, 1, 0) * StoredLayers(shop, "aged.exr").layers.header.rest_frames[0]).length(), 1e-4);
  }
}

TEST(Transfer, ToAToppledMeshLeavesTheTailsOfOldMarksWhereTheyWere) {
  const Workshop shop;
  const Mesh wall = quad({0, 0, 0}, {0.2F, 0, 0}, {0, 0.12F, 0});
  shop.write("white.toml", "colour = '#f0f0f0'");
  shop.write("black.toml", "colour = '#101010'");
  shop.write("wall.obj", to_obj(wall));
  shop.write("fallen.obj", to_obj(transformed(wall, Imath::M44f().setAxisAngle(V3f(0, 0, 1), pi / 2))));
  shop.must(
      "for m in wall fallen; do patina preprocess $m.obj -o $m.exr --maps incline --resolution 16; done\n"
      "patina grow wall.exr -o aged.exr --base white.toml marks --kind spot --smallest 3mm --largest 6mm "
      "--cover 0.05 --halo black.toml --halo-thickness 50um\n"
      "patina transfer aged.exr --onto fallen.exr -o moved.exr\n"
      "for m in aged moved; do patina export $m.exr -o $m/ --textures basecolor --texture-size 256 "
      "--texture-name '{map}'; done");
  const Image before = decode_image(shop.read("aged/basecolor.png"), "before");
  const Image after = decode_image(shop.read("moved/basecolor.png"), "after");
  double change = 0;
  for (std::size_t i = 0; i < before.values.size(); ++i) change += std::abs(before.values[i] - after.values[i]);
  EXPECT_LT(change / static_cast<double>(before.values.size()), 0.002);
}

TEST(Transfer, ToNewSurroundingsChangesNoValueAndKeepsTheAge) {
  const Workshop shop;
  shop.bake_and_grow();
  shop.write("roof.obj", to_obj(floor(3, 2)));
  shop.must("patina preprocess ball.obj --occluder roof.obj -o roofed.exr" + small_bake +
            "\npatina transfer aged.exr --onto roofed.exr -o moved.exr");
  const StoredLayers from(shop, "aged.exr");
  const StoredLayers moved(shop, "moved.exr");
  EXPECT_EQ(moved.layers.header.years, 40);
  EXPECT_EQ(moved.layers.loss_um, from.layers.loss_um);
  EXPECT_EQ(moved.layers.state, from.layers.state);
}

TEST(Transfer, RefusesMeshesThatLieApartWithTheirDistance) {
  const Workshop shop;
  age_fine_ball(shop);
  shop.write("shell.obj", to_obj(sphere({0, 1, 0}, 0.8F, 64)));
  shop.must("patina preprocess shell.obj -o shell.exr" + bare_bake);
  shop.expect_refusal("patina transfer aged.exr --onto shell.exr -o moved.exr", 1, "is 0.301 m from the aged mesh");
  shop.expect_refusal("patina transfer aged.exr --onto fine.exr -o fine.exr", 1, "fine.exr");
  shop.expect_refusal("patina transfer fine.exr --onto shell.exr -o moved.exr", 1, "a thickness map is needed");
  shop.must("patina transfer aged.exr --onto shell.exr -o moved.exr --max-distance 35cm");
}

TEST(Transfer, SkipsTheFramesThatAreUpToDate) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr" + bare_bake +
            "\npatina grow surface.exr -o a.%02d.exr --years 0:2 --frame-count 3 --base copper "
            "thicken --layer soot --rate 1um"
            "\npatina transfer a.%02d.exr --onto surface.exr -o b.%02d.exr --frames 1-2");
  EXPECT_THAT(shop.run("patina transfer a.%02d.exr --onto surface.exr -o b.%02d.exr").err, HasSubstr("skipped 2 of 3"));
  EXPECT_NEAR(shop.inspect("b.03.exr")["layers"][0]["mean_um"], 2, 1e-3);
}

TEST(Transfer, GivesAnAssetsLowerLevelsTheirLayersOnExport) {
  const Workshop shop;
  shop.write("rock.obj",
             to_obj(combined({sphere({0, 0, 0}, 1, 32, "Rock_LOD0"), sphere({0, 0, 0}, 1, 8, "Rock_LOD1")})));
  shop.must("patina preprocess rock.obj -o rock.exr" + bare_bake +
            "\npatina grow rock.exr -o aged.exr --base gold coat --layer soot --thickness 20um --where 'y > 0'"
            "\npatina export aged.exr -o aged.glb"
            "\npatina export aged.exr -o look/ --textures basecolor --texture-name 'T_{name}_{map}'");
  for (const char* file : {"look/T_aged_basecolor.png", "look/T_aged_LOD1_basecolor.png"}) EXPECT_TRUE(shop.has(file));

  Journal journal;
  ImportOptions options;
  options.include = {"Rock_LOD1"};
  const Mesh level = import_mesh(shop / "aged.glb", options, journal);
  const SourceMaterials look(level, journal);
  for (std::uint32_t t = 0; t < level.triangles.size(); ++t) {
    const V2f middle(1.0F / 3);
    const bool is_sooty = interpolate(level.positions, level.triangles[t], middle).y > 0;
    EXPECT_EQ(look.at(t, middle, 0).base_colour.x < 0.3F, is_sooty) << t;
  }
}

TEST(Transfer, LeavesLayersInPlaceWhenLikeNodesOrFacesComeInAnotherOrder) {
  const Workshop shop;
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 1 -1\nv 0 1 -1\n";
  const std::string wall = "f 1 2 3 4\n";
  const std::string roof = "f 4 3 5 6\n";
  const auto object = [](const std::string& name, const std::string& faces) { return "o " + name + "\n" + faces; };
  for (const auto& [first, second] :
       {std::pair(wall + roof, roof + wall),
        {object("A", wall) + object("B", roof), object("C", roof) + object("D", wall)},
        {object("Node1", wall) + object("Node2", roof), object("Node1", roof) + object("Node2", wall)}}) {
    shop.write("first.obj", corners + first);
    shop.write("second.obj", corners + second);
    shop.must("for m in first second; do patina preprocess $m.obj -o $m.exr" + bare_bake +
              "; done\npatina grow first.exr -o aged.exr --base copper coat --layer soot --thickness 10um "
              "--where 'y / 1m - z / 1m'\npatina transfer aged.exr --onto second.exr -o moved.exr");
    EXPECT_LT(StoredLayers(shop, "moved.exr").error("soot", [](const V3f& p) { return 10 * (p.y - p.z); }), 0.5F)
        << second;
  }
}

TEST(Transfer, FollowsLikeObjectsThatHaveChangedPlacesByTheirNames) {
  const Workshop shop;
  shop.write("first.obj", to_obj(combined({floor(1, 0, "Ann"), floor(1, 1, "Bob")})));
  shop.write("second.obj", to_obj(combined({floor(1, 1, "Ann"), floor(1, 0, "Bob")})));
  shop.must("for m in first second; do patina preprocess $m.obj -o $m.exr" + bare_bake +
            "; done\npatina grow first.exr -o aged.exr --base copper coat --layer soot --thickness 10um "
            "--where 'y / 1m'\npatina transfer aged.exr --onto second.exr -o moved.exr");
  EXPECT_LT(StoredLayers(shop, "moved.exr").error("soot", [](const V3f& p) { return 10 - 10 * p.y; }), 0.01F);
}

}  // namespace
}  // namespace patina::test
