#include "patina/picture/image_files.h"
#include "support/scenes.h"
#include "workshop.h"

namespace patina::test {
namespace {

/// Blotches of soot that thicken upward, and wax where a user has put it, on four panels that stand `pitch` metres
/// apart, two by two.
Image shared_soot(float pitch) {
  Json nodes;
  for (const V2f& place : {V2f(0, 0), V2f(pitch, 0), V2f(0, pitch), V2f(pitch, pitch)})
    nodes.push_back({{"name", "Panel"}, {"translation", {place.x, place.y, 0}}});
  const Workshop shop;
  shop.write("kit.glb", instanced_glb(quad(V3f(0), {2, 0, 0}, {0, 2, 0}), nodes));
  shop.must(
      "patina preprocess kit.glb -o kit.exr --instances shared --resolution 64 --maps incline\n"
      "patina grow kit.exr -o aged.exr coat --layer soot --thickness 1um --where 'noise(1m) + 0.25 * above(0)' coat "
      "--layer wax "
      "--thickness 1um --where 'x < 1'\n"
      "oiiotool aged.exr --ch R=thickness_soot.Y,G=thickness_wax.Y,B=0 -o soot.exr");
  return decode_image(shop.read("soot.exr"), "");
}

/// The greatest between the left and right sides, and between the top and the foot.
V2f steps_at_joints(const Image& soot) {
  V2f steps(0);
  for (int i = 0; i < 64; ++i) {
    steps.x = std::max(steps.x, std::abs(*soot.at(0, i) - *soot.at(63, i)));
    steps.y = std::max(steps.y, std::abs(*soot.at(i, 0) - *soot.at(i, 63)));
  }
  return steps;
}

TEST(Modules, ThatShareTheirTexelsMeetWithNoStep) {
  const Image flush = shared_soot(2);
  const Image apart = shared_soot(3);
  for (const int axis : {0, 1}) {
    EXPECT_GT(steps_at_joints(apart)[axis], 0.2);
    EXPECT_LT(steps_at_joints(flush)[axis], 0.02);
  }
  EXPECT_EQ(*flush.at(32, 32), *apart.at(32, 32));
  EXPECT_EQ(flush.at(0, 32)[1], 1) << "a place that the user named was mirrored";
  EXPECT_EQ(flush.at(63, 32)[1], 0);
}

}  // namespace
}  // namespace patina::test
