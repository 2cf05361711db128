#include "patina/picture/image_files.h"
#include "workshop.h"

namespace patina::test {
namespace {

using testing::HasSubstr;

/// `await TEXT COUNT` waits for the watcher's log to have that many such lines.
const std::string watching = R"(
await() { for _ in {1..1200}; do (($(grep -c "$1" log) >= $2)) && return; sleep 0.05; done; cat log >&2; return 1; }
save() { echo "$2" >new; mv new "$1"; }
trap 'kill $watcher' EXIT
: >log
)";

Image picture_in(const Workshop& shop, const std::string& name) {
  return decode_image(shop.read(name), name);
}

TEST(Wedge, LaysTheFirstAxisAlongTheRows) {
  const Workshop shop;
  shop.must("patina preprocess ball.obj -o surface.exr --exclude Floor" + small_bake +
            "\npatina wedge surface.exr --recipe painted-steel --vary years=0:1:3 --vary enamel=#b01818,#1818b0 "
            "--size 40 --samples 4 -o sheet.png");
  const Image sheet = picture_in(shop, "sheet.png");
  ASSERT_EQ(sheet.width, 3 * 44 + 4);
  for (const int x : {24, 68, 112}) {
    const V4f upper = sheet.rgba(x, 24);
    const V4f lower = sheet.rgba(x, sheet.height / 2 + 22);
    EXPECT_GT(upper.x, 1.3 * upper.z);
    EXPECT_GT(lower.z, 1.3 * lower.x);
  }
  shop.expect_refusal("patina wedge surface.exr --vary soilng=1,2 -o no.png", 2, "did you mean 'soiling'?");
  shop.expect_refusal("patina wedge surface.exr --vary seed=1:20:20 --vary years=1:20:20 -o no.png", 2, "144 pictures");
  shop.expect_refusal("patina wedge surface.exr --vary years=1,,2 -o no.png", 2, "a value is missing");
}

TEST(Wedge, BakesAMeshWithTheFlagsThatItIsGiven) {
  const Workshop shop;
  const std::string bake = " --exclude Floor --up z --maps incline" + small_bake;
  const std::string wedge =
      " --base copper --vary seed=1,2 coat --layer soot --thickness 9um --where 'incline > 0'" + small_picture;
  shop.must("patina preprocess ball.obj -o surface.exr" + bake + "\npatina wedge surface.exr -o map.png" + wedge +
            "\npatina wedge ball.obj -o mesh.png" + bake + wedge);
  EXPECT_EQ(shop.read("mesh.png"), shop.read("map.png"));
  shop.expect_refusal("patina wedge surface.exr -o no.png --up z" + wedge, 2, "--up: surface.exr is baked already");
}

TEST(Wedge, TakesTheClimatesFiguresForAMapThatIsBakedAlready) {
  const Workshop shop;
  const std::string wedge = "\npatina wedge surface.exr --recipe copper --vary years=2,8" + small_picture;
  shop.must("patina preprocess ball.obj -o surface.exr" + small_bake + wedge + " -o usual.png" + wedge +
            " -o dry.png --temperature 20 --humidity 45");
  EXPECT_NE(shop.read("dry.png"), shop.read("usual.png"));
}

TEST(Companions, OfAgeNeverReplaceAUsersFiles) {
  const Workshop shop;
  for (const std::string name : {"ball.aged.png", "ball.aged.glb"}) {
    shop.write("out/" + name, "mine");
    shop.expect_refusal("patina age ball.obj -o out/", 1, name + ": this would be replaced");
    shop.must("rm out/" + name);
  }
}

TEST(Watch, FollowsARecipeAndItsMaterialThroughABrokenEditAndEndsAsOneRunDoes) {
  const Workshop shop;
  shop.write("mine.toml", "base = 'steel'\n[[step]]\nop = 'coat'\nlayer = 'red.toml'\nthickness = '90um'\n");
  shop.write("red.toml", "colour = '#b01818'");
  const std::string age = "patina age ball.obj --recipe mine.toml" + small_bake + small_picture;
  shop.must(watching + age + R"( --watch -o watched/ >log 2>&1 & watcher=$!
await waiting 1
cp watched/ball.preview.png first.png
stat -c %y watched/ball.surface.exr >baked
save red.toml "colour = 'blue'"
await waiting 2
sed -i s/red/blue/ mine.toml
await waiting 3
save blue.toml "colour = '#1818b0'"
await waiting 4
stat -c %y watched/ball.surface.exr | cmp - baked
)" + age + " -o once/\nfor file in once/*; do cmp $file watched/${file#once/}; done");
  EXPECT_THAT(shop.read("log"), HasSubstr("error: mine.toml:4: red.toml:1: colour: 'blue' is not a colour"));
  EXPECT_THAT(shop.read("log"), HasSubstr("blue.toml: no such file"));
  EXPECT_NE(shop.read("first.png"), shop.read("watched/ball.preview.png"));
}

TEST(Watch, GrowsAWedgeAgainWhenADefinitionChanges) {
  const Workshop shop;
  const std::string wedge = "patina wedge surface.exr --recipe mine.toml --vary seed=1,2" + small_picture;
  shop.write(
      "mine.toml",
      "base = 'steel'\n[define]\nlow = 0\n[[step]]\nop = 'coat'\nlayer = 'soot'\nthickness = '9um'\nwhere = 'low'");
  shop.must("patina preprocess ball.obj -o surface.exr" + small_bake + watching + wedge +
            R"( --watch -o watched.png >log 2>&1 & watcher=$!
await waiting 1
cp watched.png first.png
sed -i 's/low = 0/low = 1/' mine.toml
await waiting 2
)" + wedge + " -o once.png");
  EXPECT_EQ(shop.read("watched.png"), shop.read("once.png"));
  EXPECT_NE(shop.read("watched.png"), shop.read("first.png"));
}

}  // namespace
}  // namespace patina::test
