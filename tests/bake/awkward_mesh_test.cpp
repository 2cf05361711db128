// Faults that bakers are known for, from the file to the maps.
#include <numeric>

#include "baked.h"
#include "patina/import/import.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

Mesh imported(const std::string& obj_text) {
  const Scratch scratch;
  Journal journal;
  return import_mesh(scratch.write("mesh.obj", obj_text), {}, journal);
}

TEST(AwkwardMesh, FarFromTheOriginDoesNotShadeItself) {
  // An octahedron of 1 m, in the coordinates of a land survey.
  const Baked baked(imported("v 500000.6 300 4000000\nv 499999.4 300 4000000\nv 500000 300.6 4000000\n"
                             "v 500000 299.4 4000000\nv 500000 300 4000000.6\nv 500000 300 3999999.4\n"
                             "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n"),
                    only({"exposure", "accessibility"}));
  EXPECT_THAT(baked.values("exposure"), testing::Each(1));
  EXPECT_THAT(baked.values("accessibility"), testing::Each(1));
}

TEST(AwkwardMesh, InsideOutIsNotBakedBlack) {
  const Baked baked(imported(to_obj(inside_out(box(V3f(0), V3f(1))))), only({"exposure", "rain"}));
  EXPECT_THAT(baked.values("exposure"), testing::Each(1));
  EXPECT_NEAR(baked.mean("rain", [](const V3f& p, const V3f& n) { return p.y > 0.99F && n.y != 0; }), 1, 1e-3);
}

TEST(AwkwardMesh, PartsWithStackedUvsEachGetTheirOwnShade) {
  Mesh stacked = combined({floor(1), floor(1, 0.02F, "Lid")});
  const std::vector<V2f> square = floor(1).source_uvs;
  for (std::size_t i = 0; i < stacked.source_uvs.size(); ++i) stacked.source_uvs[i] = square[i % square.size()];
  const Baked baked(stacked, only({"exposure"}));
  EXPECT_LT(baked.mean("exposure", [](const V3f& p, const V3f&) { return p.y < 0.01F; }), 0.1);
  EXPECT_THAT(baked.values("exposure", [](const V3f& p, const V3f&) { return p.y > 0.01F; }), testing::Each(1));
}

TEST(AwkwardMesh, APartThinnerThanATexelGetsTrueValues) {
  Mesh needle = quad({0, 0, 0}, {1, 0, 0}, {0, 0, -0.001F});
  for (V2f& uv : needle.source_uvs) uv.y = 0.503F + 0.001F * uv.y;
  const Baked baked(needle, only({"all"}), 32, Unwrap::never);
  for (const char* name : {"exposure", "incline", "accessibility", "rain", "sun"}) {
    EXPECT_THAT(baked.values(name), all_near(1, 1e-4F)) << name;
  }
  const std::vector<float> areas = baked.values("area");
  EXPECT_NEAR(std::accumulate(areas.begin(), areas.end(), 0.0), 0.001, 1e-5);
}

TEST(AwkwardMesh, ChartsThatTouchInTheImageShareNothing) {
  // A roof and, far below it, a ceiling, on the two halves of the map.
  Mesh pair = combined({floor(1, 5), inside_out(floor(1))});
  const std::vector<V2f> square = floor(1).source_uvs;
  for (std::size_t i = 0; i < pair.source_uvs.size(); ++i) {
    const V2f uv = square[i % square.size()];
    pair.source_uvs[i] = {(uv.x + (i < square.size() ? 0.0F : 1.0F)) / 2, uv.y};
  }
  const Baked baked(pair, only({"rain", "sun", "runoff"}), 32, Unwrap::never);
  for (const char* name : {"rain", "sun", "runoff"}) {
    EXPECT_THAT(baked.values(name, facing({0, -1, 0})), testing::Each(0)) << name;
  }
  EXPECT_THAT(baked.values("rain", facing({0, 1, 0})), all_near(1, 1e-4F));
}

}  // namespace
}  // namespace patina::test
