#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// A workshop with the files of one format version.
class StoredFiles : public testing::Test {
 protected:
  explicit StoredFiles(int version) {
    shop.must(fmt::format("cp -r '{}{}'/* .", source_path("tests/fixtures/version").string(), version));
  }

  /// Expects what recipe.toml leaves: `cuprite_um` everywhere, and 30 um of pigment on the roof alone.
  void expect_layers(const std::string& map, double cuprite_um) const {
    const nlohmann::json parts = shop.inspect(map)["parts"];
    ASSERT_EQ(parts.size(), 2U);
    for (const nlohmann::json& part : parts) {
      const bool is_roof = part["object"] == "Roof";
      EXPECT_EQ(part["base"], "copper");
      EXPECT_NEAR(part["area_m2"].get<double>(), is_roof ? 2 : 1, 1e-4);
      EXPECT_NEAR(part["layers"][0]["mean_um"].get<double>(), cuprite_um, 1e-4);
      EXPECT_NEAR(part["layers"][1]["mean_um"].get<double>(), is_roof ? 30 : 0, 1e-4);
      if (is_roof) {
        EXPECT_NEAR(part["colour"]["linear"][0].get<double>(), 0.434, 0.03);  // the red of #b08030
      }
    }
  }

  Workshop shop;
};

struct Version1 : StoredFiles {
  Version1() : StoredFiles(1) {}
};

struct Version2 : StoredFiles {
  Version2() : StoredFiles(2) {}
};

struct EveryVersion : testing::WithParamInterface<int>, StoredFiles {
  EveryVersion() : StoredFiles(GetParam()) {}
};

int released_versions() {
  const std::filesystem::directory_iterator folders(source_path("tests/fixtures"));
  return static_cast<int>(std::distance(begin(folders), end(folders)));
}

INSTANTIATE_TEST_SUITE_P(Stored, EveryVersion, testing::Range(1, released_versions() + 1),
                         testing::PrintToStringParamName());

TEST_P(EveryVersion, AMapGrowsOnWithItsOwnMaterialFileButNotWithAnotherOfThatName) {
  const std::string coat = "patina grow aged.exr -o more.exr coat --layer second --material ochre.toml --thickness 9um";
  shop.must(coat);
  EXPECT_THAT(shop.run("sed -i s/b08030/3080b0/ ochre.toml; " + coat).err,
              testing::HasSubstr("two different materials"));
}

TEST_P(EveryVersion, MapsOpenInEveryStage) {
  expect_layers("aged.exr", 1);
  EXPECT_EQ(shop.inspect("surface.exr")["tiles"][1]["udim"], 1002);
  shop.must("patina grow aged.exr -o older.exr thicken --layer cuprite --thickness 2um");
  expect_layers("older.exr", 3);
  shop.must("patina export aged.exr -o aged.glb; patina render aged.exr -o aged.png" + small_picture);

  // From version 3 on, maps come with what was read from them at their release.
  for (const auto& entry : std::filesystem::directory_iterator(shop / "")) {
    if (entry.path().extension() != ".json") continue;
    const std::string map = entry.path().stem().string() + ".exr";
    const nlohmann::json then = nlohmann::json::parse(shop.read(entry.path()));
    const nlohmann::json now = shop.inspect(map);
    for (const char* key : {"years", "layers", "loss", "budgets"}) EXPECT_EQ(now.at(key), then.at(key)) << map;
    shop.must(fmt::format("patina export {0} -o any.glb; patina render {0} -o any.png{1}", map, small_picture));
  }
}

TEST_F(Version1, ASurfaceMapGrowsEveryPresetWithFlowMadeFromItsMesh) {
  shop.must("patina grow surface.exr -o stained.exr --recipe limestone --part Roof=copper --years 30");
  EXPECT_GT(shop.inspect("stained.exr")["budgets"]["copper"]["settled_cm3"].get<double>(), 0);
  shop.must(
      fmt::format("for recipe in '{}'/*; do patina grow surface.exr -o any.exr --recipe \"$recipe\" --years 1; done",
                  source_path("presets/recipes").string()));
}

TEST_F(Version2, ALeakOnAStoredCopperMapStainsWithCopper) {
  shop.must("{ grep -m 1 '^v ' two_tiles.obj; echo 'o leak'; echo 'p 1'; } >leak.obj");
  shop.must("patina grow aged.exr -o leaked.exr --strokes leak.obj --recipe recipe.toml --years 20");
  EXPECT_EQ(shop.inspect("leaked.exr")["layers"].back()["material"], "copper-stain");
}

TEST_F(Version1, TheReleasesOwnPresetsOpenAsAUsersFiles) {
  shop.must(
      "export PATINA_PRESETS=$PWD/presets\n"
      "for file in presets/recipes/*; do patina grow surface.exr -o any.exr --recipe $file; done\n"
      "for file in presets/climates/*; do patina grow surface.exr -o any.exr --climate $file --years 1; done\n"
      "for file in presets/materials/*; do patina grow surface.exr -o any.exr --base $file; done");
}

TEST_P(EveryVersion, ARecipeAndAMaterialGiveTheSameLayers) {
  shop.must("patina grow surface.exr -o again.exr --recipe recipe.toml --years 16");
  expect_layers("again.exr", 2);
}

TEST_F(Version2, TheStoredFlowCarriesWater) {
  shop.must("patina grow surface.exr -o stained.exr --recipe limestone --part Roof=copper --years 30");
  const nlohmann::json stained = shop.inspect("stained.exr");
  EXPECT_GT(stained["budgets"]["copper"]["settled_cm3"].get<double>(), 0);
  shop.must("truncate -s 100 surface.flow.exr");
  shop.expect_refusal("patina grow surface.exr -o again.exr --recipe limestone --part Roof=copper", 1, "surface.flow");
}

TEST_F(Version2, MarksAndBudgetsOpenWhole) {
  const nlohmann::json painted = shop.inspect("painted.exr");
  EXPECT_NEAR(painted["loss"]["mean_um"].get<double>(), 5.92, 0.01);
  EXPECT_NEAR(painted["budgets"]["iron"]["released_cm3"].get<double>(), 1.735, 0.001);

  // Every texel of the map has some paint, so only the marks can bare a point.
  shop.must("patina export painted.exr -o textures/ --texture-size 256");
  Journal journal;
  const Image paint = read_image(shop / "textures/painted_mask_paint.1001.png", journal);
  int bare = 0;
  for (int y = 0; y < paint.height; ++y) {
    for (int x = 0; x < paint.width; ++x) bare += paint.rgba(x, y).x < 0.01F ? 1 : 0;
  }
  EXPECT_GT(bare, 100);
  EXPECT_LT(bare, 256 * 256 / 3);
}

}  // namespace
}  // namespace patina::test
