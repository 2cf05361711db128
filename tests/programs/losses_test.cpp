#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

const std::string tiny_bake = " --resolution 16 --maps incline";
const std::string waxing = " --base copper thicken --layer wax --rate 1um";

/// Right triangles, each on a UDIM tile of its own.
std::string obj_on_tiles(int count) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += fmt::format("v {0} 0 0\nv {0}.9 0 0\nv {0} 1 0\nvt {0}.1 0.1\nvt {0}.9 0.1\nvt {0}.1 0.9\n", i);
    text += "f -3/-3 -2/-2 -1/-1\n";
  }
  return text;
}

TEST(Losses, NothingReplacesAFileThatTheAssetNamesReadOrNotEditedOrNot) {
  const Workshop shop;
  shop.write("crate.obj", "mtllib crate.mtl\nusemtl m\n" + obj_on_tiles(1));
  shop.write("crate.mtl", "newmtl m\nmap_Kd a/crate_basecolor.png\ndisp b/crate_height.png\n");
  const std::string paint = "oiiotool --pattern noise 4x4 3 -d uint8 -o ";
  shop.must("mkdir a b\n" + paint + "a/crate_basecolor.png -o b/crate_height.png\n" +
            "patina preprocess crate.obj -o k.exr" + tiny_bake + "\npatina grow k.exr -o crate.exr" + waxing +
            "\necho edited | tee -a a/crate_basecolor.png crate.obj");
  shop.expect_refusal("patina export crate.exr -o a/", 1, "crate_basecolor.png: this output would replace");
  shop.expect_refusal("patina export crate.exr -o b/", 1, "crate_height.png: this output would replace");
  shop.expect_refusal("patina inspect crate.exr --manifest crate.obj", 1, "would replace");
}

TEST(Losses, NothingReplacesAMapsSideFile) {
  const Workshop shop;
  shop.write("two.obj", obj_on_tiles(2));
  shop.must("patina preprocess two.obj -o k.exr" + tiny_bake + "\npatina preprocess ball.obj -o j.exr" + tiny_bake);
  shop.expect_refusal("patina grow k.exr -o a.exr --manifest k.mesh.glb" + waxing, 1, "side file");
  shop.expect_refusal("patina grow j.exr -o k.tile2_1002.exr" + waxing, 1, "side file");
  shop.must("mv k.exr renamed.exr");
  shop.expect_refusal("patina grow renamed.exr -o a.exr --depfile k.mesh.glb" + waxing, 1, "side file");
}

TEST(Losses, AMapThatWasCopiedOrRenamedOpensAfterItsOriginalIsMadeAgain) {
  const Workshop shop;
  const auto make = [&](int tiles, const std::string& flags) {
    shop.write("m.obj", obj_on_tiles(tiles));
    shop.must("patina preprocess m.obj -o s.exr --resolution 16 --maps runoff --streak-width 3%" + flags +
              "\npatina grow s.exr -o a1.exr" + waxing);
  };
  make(3, "");
  const nlohmann::json layers = shop.inspect("a1.exr --surface s.exr")["layers"];
  shop.must("mv s.exr kept.exr; cp a1.exr a2.exr");
  make(2, " --scale 2");
  make(2, " --scale 3");
  EXPECT_EQ(shop.inspect("a2.exr --surface kept.exr")["layers"], layers);
  shop.must("patina export a2.exr --surface kept.exr -o a.glb\npatina inspect kept.exr");
  // The surface's mesh, flow and second tile, and both later tiles of the layers. Nothing took its third tile's name.
  EXPECT_EQ(shop.must("ls *.kept-* | wc -l"), "5\n");
}

TEST(Losses, AgeKeepsAnotherMeshsResultsUnlessToldToOverwrite) {
  const Workshop shop;
  const std::string flags = " -o out/ --no-picture --no-glb" + tiny_bake;
  shop.must("patina age ball.obj" + flags + waxing +
            "\nmkdir other; cp ball.obj other/; cp $MODELS/showpiece.glb ball.glb");
  shop.expect_refusal("patina age ball.glb" + flags + waxing, 1, "--overwrite");
  shop.expect_refusal("patina age other/ball.obj" + flags + waxing, 1, "--overwrite");
  shop.must("echo 'v 0 0 0' >>ball.obj; patina age ./ball.obj" + flags + waxing);
  shop.must("patina age other/ball.obj --overwrite" + flags + waxing);
  shop.expect_refusal("patina age ball.obj -o x.gltf", 2, "name a folder");
}

TEST(Losses, FramesOfAnEarlierLongerRunAreSetAsideAndThoseOfAnotherShotAreNot) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o s.exr" + tiny_bake);
  const auto make = [&](const std::string& timeline) {
    shop.must("patina grow s.exr -o f/%d.exr " + timeline + waxing + "\npatina render f/%d.exr -o f/%d.png" +
              small_picture + "\npatina export f/%d.exr -o f/%d.glb\npatina export f/%d.exr -o t/ --textures orm");
    return shop.must("cd f; echo *.exr *.png *.glb; cd ../t; echo *.png");
  };
  make("--years 0:9 --frame-count 3");
  EXPECT_EQ(make("--years 0:5 --frame-count 2"),
            "1.exr 2.exr 1.png 2.png 1.glb 2.glb\nframe_orm.0001.png frame_orm.0002.png\n");
  EXPECT_TRUE(shop.has("f/3.exr.stale"));
  make("--years 6:7 --frame-count 2 --first-frame 3");
  EXPECT_THAT(make("--years 0:4 --frame-count 2"), HasSubstr("4.exr 1.png 2.png 3.png 4.png"));
  shop.must("mv f/3.exr.stale f/3.exr");
  shop.expect_refusal("patina render f/%d.exr -o f/%d.png", 1, "different runs");

  const std::string film = "patina timelapse ball.obj -o g/%d.png --years 9" + tiny_bake + small_picture;
  EXPECT_EQ(
      shop.must(film + " --frame-count 3" + waxing + "\n" + film + " --frame-count 2" + waxing + "\necho g/*.png"),
      "g/1.png g/2.png\n");
}

TEST(Losses, TilesOfAnEarlierModelAreNotLeftAmongTheNew) {
  const Workshop shop;
  for (const int count : {3, 2}) {
    shop.write("m.obj", obj_on_tiles(count));
    shop.must("patina preprocess m.obj -o s.exr" + tiny_bake);
    shop.must("patina grow s.exr -o a.exr" + waxing);
    shop.must("patina export a.exr -o . --textures orm");
  }
  EXPECT_EQ(shop.must("echo *.png *tile*"), "a_orm.1001.png a_orm.1002.png a.tile2_1002.exr s.tile2_1002.exr\n");
}

TEST(Losses, ObjectsOnTilesOfTheirOwnShareOneSet) {
  const Workshop shop;
  int years = 0;
  for (const int u : {0, 1, 2, 1}) {
    shop.write("m.obj",
               fmt::format("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt {0}.1 0.1\nvt {0}.9 0.1\nvt {0}.1 0.9\nf 1/1 2/2 3/3\n", u));
    shop.must(fmt::format("patina preprocess m.obj -o s.exr{}\npatina grow s.exr -o a.exr --years {}{}", tiny_bake,
                          ++years, waxing));
    shop.must("patina export a.exr -o t/ --textures orm --texture-name '{map}.<UDIM>'");
  }
  EXPECT_EQ(shop.must("cd t; echo *"), "orm.1001.png orm.1002.png orm.1003.png\n");
}

TEST(Losses, AnotherRecipesOrPackingsTexturesAreSetAsideAndCopiesAreNot) {
  const Workshop shop;
  shop.write("m.obj", obj_on_tiles(1));
  shop.must("patina preprocess m.obj -o s.exr" + tiny_bake + "\npatina grow s.exr -o a.exr" + waxing +
            "\npatina export a.exr -o t/; patina export a.exr -o t/ --textures normal\n"
            "cp t/a_orm.png t/a_orm_old.png; cp t/a_orm.png t/mine.png");
  EXPECT_EQ(shop.must("find t -name '*.stale'"), "");
  shop.must(
      "patina grow s.exr -o a.exr --base copper thicken --layer soot --rate 1um\npatina export a.exr -o t/ --packing "
      "hdrp");
  EXPECT_EQ(shop.must("cd t; echo *.stale"), "a_mask_wax.png.stale a_orm.png.stale\n");
}

TEST(Losses, ARepaintedTileMakesFramesOutOfDate) {
  const Workshop shop;
  shop.write("m.obj", "mtllib m.mtl\nusemtl m\n" + obj_on_tiles(1));
  shop.write("m.mtl", "newmtl m\nmap_Kd p.<UDIM>.png\n");
  shop.must("oiiotool --pattern noise 4x4 3 -d uint8 -o p.1001.png\npatina preprocess m.obj -o s.exr" + tiny_bake +
            "\npatina grow s.exr -o %d.exr --years 9 --frame-count 2 thicken --layer wax --rate 1um");
  const std::vector<std::string> stages{"patina render %d.exr -o f/%d.png --size 16 --samples 1",
                                        "patina export %d.exr -o t/"};
  for (const std::string& stage : stages)
    EXPECT_THAT(shop.run(fmt::format("{0}\n{0}", stage)).err, HasSubstr("skipped 2 of 2"));
  shop.must("echo repainted >>p.1001.png");
  for (const std::string& stage : stages) EXPECT_THAT(shop.run(stage).err, HasSubstr("has changed since the bake"));
}

TEST(Losses, AnyMaterialsNameCanNameItsTextures) {
  const Workshop shop;
  std::string obj;
  for (const std::string& name : {std::string(400, 'a'), std::string(400, 'a') + "b", std::string("x\xef\xbf\xbf")}) {
    obj += fmt::format("usemtl {0}\nv 0 0 {1}\nv 1 0 {1}\nv 0 1 {1}\nf -3 -2 -1\n", name, name.size() % 7);
  }
  shop.write("m.obj", obj);
  shop.must("patina preprocess m.obj -o s.exr --texture-sets" + tiny_bake + "\npatina grow s.exr -o a.exr" + waxing +
            "\npatina export a.exr -o t/a.mtlx");
  EXPECT_EQ(shop.must("ls t/*basecolor* | wc -l"), "3\n");
  EXPECT_THAT(shop.read("t/a.mtlx"), testing::Not(HasSubstr("\xef\xbf\xbf")));
}

TEST(Losses, NoCommentOfAFileThatARecipeNamesReachesAMap) {
  const Workshop shop;
  shop.write("private/m.toml", "# swordfish\nreflectance-file = 'r.csv'\n");
  shop.write("private/r.csv", "# swordfish\n400,0.2\n700,0.4\n");
  shop.write("recipe/r.toml", "base = '../private/m.toml'\n");
  shop.must("patina preprocess ball.obj -o s.exr" + tiny_bake + "\npatina grow s.exr -o a.exr --recipe recipe/r.toml");
  EXPECT_THAT(shop.read("a.exr"), testing::AllOf(HasSubstr("reflectance"), testing::Not(HasSubstr("swordfish"))));
}

TEST(Losses, ARerunRemakesAFrameThatIsCutShort) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o s.exr" + tiny_bake +
            "\npatina grow s.exr -o %d.exr --years 9 --frame-count 2" + waxing);
  for (const std::string stage :
       {"export %d.exr -o f/%d.glb", "export %d.exr -o f/%d.vdb --voxel-size 9%",
        "export %d.exr -o f/ --texture-format exr --textures orm", "render %d.exr -o f/%d.exr --size 16 --samples 1"}) {
    const Outcome outcome = shop.run(fmt::format(
        "rm -rf f whole; patina {0} && cp -r f whole && truncate -s -9 f/*2.* && patina {0} && diff -r f whole",
        stage));
    EXPECT_EQ(outcome.status, 0) << stage << outcome.out;
    EXPECT_THAT(outcome.err, HasSubstr("skipped 1 of 2")) << stage;
  }
}

TEST(Losses, ANameThatCantBeWrittenIsRefusedBeforeTheMeshIsRead) {
  const Workshop shop;
  shop.must("touch empty.obj plain; mkdir folder");
  shop.expect_refusal("patina preprocess empty.obj -o plain/s.exr", 1, "can't make its folder");
  shop.expect_refusal("patina age empty.obj -o plain/out/", 1, "can't make its folder");
  shop.expect_refusal("patina preprocess empty.obj -o s.exr --manifest folder", 1, "it is a folder");
}

TEST(Losses, SymlinkedMapsWork) {
  const Workshop shop;
  shop.write("two.obj", obj_on_tiles(2));
  shop.must("patina preprocess two.obj -o store/s.exr" + tiny_bake + "\nln -s store/s.exr link.exr\n" +
            "patina grow link.exr -o store/a.exr" + waxing +
            "\nmkdir -p shot/1; ln -s ../../store/a.exr shot/1/b.exr\n" + "patina export shot/1/b.exr -o b.glb");
  EXPECT_EQ(shop.inspect("shot/1/b.exr")["layers"], shop.inspect("store/a.exr")["layers"]);
}

TEST(Losses, APartWithNoRecipeTakesNoTexelsAndStillCountsForTheSize) {
  const Workshop shop;
  shop.must("patina age ball.obj -o . --no-picture --part Ball=copper --part Floor=none" + small_bake);
  const nlohmann::json report = shop.inspect("ball.aged.exr");
  EXPECT_EQ(report["parts"][1]["area_m2"], 0);
  EXPECT_NEAR(report["size_m"][0].get<double>(), 2, 1e-3);
  EXPECT_THAT(shop.run("patina grow ball.surface.exr -o all.exr" + waxing).err, HasSubstr("'Floor' can't age"));
  shop.must(
      "patina timelapse ball.obj -o f.%d.png --frame-count 2 --keep-maps maps/ --part Ball=copper --part Floor=none" +
      small_bake + small_picture);
  EXPECT_EQ(shop.inspect("maps/ball.surface.exr")["parts"][1]["area_m2"], 0);
}

TEST(Losses, DroppedFacesAndADoubtedSizeShowWhenQuietAndReachTheManifest) {
  const Workshop shop;
  shop.write("vast.obj", "v 0 0 0\nv 90000 0 0\nv 0 90000 0\nv nan 0 0\nf 1 2 3\nf 2 3 4\n");
  const Outcome outcome =
      shop.run("patina preprocess \"$PWD/vast.obj\" -o s.exr --quiet --manifest m.json" + tiny_bake);
  for (const std::string& text : {outcome.err, shop.read("m.json")}) {
    EXPECT_THAT(text, HasSubstr("dropped 1 face"));
    EXPECT_THAT(text, HasSubstr("doubtful"));
  }
  EXPECT_THAT(shop.read("m.json"), testing::Not(HasSubstr("/")));
}

TEST(Losses, CloseSheetsAreNotRefusedForMemoryThatTheyDontNeed) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer can't start under a cap on memory";
#endif
  const Workshop shop;
  std::vector<Mesh> sheets;
  sheets.reserve(300);
  for (int i = 0; i < 300; ++i) sheets.push_back(floor(1, 1e-4F * static_cast<float>(i)));
  shop.write("ream.obj", to_obj(combined(sheets)));
  shop.must(
      "ulimit -d 1000000; patina preprocess ream.obj -o s.exr --threads 2 --resolution 64 --maps accessibility "
      "--probe-radius 3cm");
}

TEST(Losses, AMapTooLargeToShadeIsRefusedBeforeItIsRead) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer can't start under a cap on memory";
#endif
  const Workshop shop;
  shop.write("floor.obj", to_obj(floor(1, 0)));
  shop.must("patina preprocess floor.obj -o s.exr --resolution 1280 --maps incline");
  shop.must("patina grow s.exr -o t.exr --base copper polish");
  const std::string capped = "ulimit -d 100000; patina ";
  shop.expect_refusal(capped + "render t.exr -o t.png --size 64 --threads 1", 1, "shading s.exr needs about");
  shop.expect_refusal(capped + "export t.exr -o t.glb --threads 1", 1, "shading s.exr needs about");
}

}  // namespace
}  // namespace patina::test
