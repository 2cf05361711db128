#include "workshop.h"

namespace patina::test {
namespace {

/// Two meshes, one with a material and a texture under an awkward name and one on two UDIM tiles, and their Makefile.
class Batch : public testing::Test {
 protected:
  Batch() {
    shop.write("props/L'urne #1 à $5; a=b.obj", "mtllib urn.mtl\nusemtl clay\n" + to_obj(box(V3f(0), V3f(1))));
    shop.write("props/urn.mtl", "newmtl clay\nmap_Kd clay.png\n");
    shop.write("props/yard/tiles.obj",
               "v 0 0 0\nv 1 0 0\nv 0 0 -1\nv 1 0 -1\n"
               "vt 0.1 0.1\nvt 0.9 0.1\nvt 0.1 0.9\nvt 1.9 0.1\nvt 1.9 0.9\nvt 1.1 0.9\n"
               "f 1/1 2/2 3/3\nf 2/4 4/5 3/6\n");
    shop.write("own.toml", "include = 'copper'\n");
    shop.write("Makefile", fmt::format("MESHES = props\nPREPROCESS_FLAGS = {}\nRENDER_FLAGS = {}\n"
                                       "aged/yard/%: RECIPE = own.toml\ninclude {}\n",
                                       small_bake, small_picture, source_path("scripts/batch/patina.mk").string()));
    shop.must("oiiotool --pattern constant:color=1,0,0 4x4 3 -o props/clay.png");
  }

  /// Runs Make, and returns the manifests that it wrote.
  std::string make(const std::string& arguments = "") const {
    return shop.must("MAKEFLAGS= make -j2 " + arguments +
                     " >log\ngrep -o 'aged/[^ ]*json' log | LC_ALL=C sort | xargs");
  }

  static std::string stages(const std::string& mesh, std::vector<std::string> names) {
    std::ranges::sort(names);
    std::string manifests;
    for (const std::string& name : names) manifests += fmt::format("aged/{}/{}.json ", mesh, name);
    manifests.back() = '\n';
    return manifests;
  }

  Workshop shop;
  std::string urn = "L_urne__1_à__5__a_b.obj";
};

TEST_F(Batch, RedoesOnlyWhatAChangeTouches) {
  make();
  EXPECT_TRUE(shop.has("aged/" + urn + "/aged.png"));
  EXPECT_TRUE(shop.has("aged/yard/tiles.obj/aged.tile2_1002.exr"));
  EXPECT_EQ(make(), "\n");

  shop.must("echo 'years = 3' >>own.toml");
  EXPECT_EQ(make(), stages("yard/tiles.obj", {"grow", "render", "export"}));
  for (const char* input : {"props/urn.mtl", "props/clay.png", "props/L*"}) {
    shop.must(fmt::format("touch {}", input));
    EXPECT_EQ(make(), stages(urn, {"preprocess", "grow", "render", "export"})) << input;
  }
  shop.must("rm aged/yard/tiles.obj/aged.png");
  EXPECT_EQ(make(), stages("yard/tiles.obj", {"render"}));
  shop.must("echo 'RECIPE = bronze' >>Makefile");
  EXPECT_EQ(make(), stages(urn, {"grow", "render", "export"}));
  EXPECT_EQ(make(), "\n");
}

TEST_F(Batch, WritesTextureSetsWhenAsked) {
  const std::string one = " ONLY=yard/tiles.obj export";
  make(one);
  EXPECT_EQ(make("EXPORT=textures/" + one), stages("yard/tiles.obj", {"export"}));
  EXPECT_EQ(shop.must("ls aged/yard/tiles.obj/textures | grep -c basecolor"), "2\n");
  EXPECT_EQ(make("EXPORT=textures/" + one), "\n");
}

TEST_F(Batch, RemakesAnyOutputThatIsGone) {
  const std::string one = "EXPORT=textures/ ONLY=yard/tiles.obj export";
  make(one);
  for (const auto& [file, rerun] :
       std::map<std::string, std::vector<std::string>>{{"textures/aged_orm.1001.png", {"export"}},
                                                       {"aged.tile2_1002.exr", {"grow", "export"}},
                                                       {"surface.mesh.glb", {"preprocess", "grow", "export"}}}) {
    shop.must("rm aged/yard/tiles.obj/" + file);
    EXPECT_EQ(make(one), stages("yard/tiles.obj", rerun)) << file;
  }
  EXPECT_EQ(make(one), "\n");
}

TEST_F(Batch, NamesTheProjectsFilesByRelativePaths) {
  shop.write("props/yard/tiles.mtl", "newmtl m\nmap_Kd ../paint.<UDIM>.png\nmap_Pr gone.png\n");
  shop.must("sed -i '1i mtllib tiles.mtl\\nusemtl m' props/yard/tiles.obj; cp props/clay.png props/paint.1001.png");
  make("ONLY=yard/tiles.obj export");
  const std::string rules = shop.must("cat aged/yard/tiles.obj/*.d");
  EXPECT_THAT(rules,
              testing::AllOf(testing::HasSubstr(" props/paint.1001.png"), testing::HasSubstr(" props/paint.1002.png")));
  EXPECT_THAT(rules, testing::Not(testing::HasSubstr((shop / "").string())));
}

TEST_F(Batch, GetsPastABrokenMesh) {
  shop.write("props/Broken.OBJ", "this is no mesh\n");
  const Outcome outcome = shop.run("MAKEFLAGS= make -k");
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("Broken.OBJ"));
  EXPECT_TRUE(shop.has("aged/yard/tiles.obj/aged.glb"));

  shop.must("cp ball.obj props/Broken.OBJ");
  EXPECT_EQ(make(), stages("Broken.OBJ", {"preprocess", "grow", "render", "export"}));
}

}  // namespace
}  // namespace patina::test
