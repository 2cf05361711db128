#include <gmock/gmock.h>

#include "mapped.h"
#include "patina/core/random.h"
#include "patina/import/import.h"
#include "support/scratch.h"
#include "support/shapes.h"

namespace patina::test {
namespace {

Mapped unwrapped(const Mesh& mesh, int resolution = 256) {
  return Mapped(mesh, at_resolution(resolution, Unwrap::always));
}

void expect_sound_unwrap(const Mesh& mesh, int resolution, double least_cover) {
  const Mapped mapped = unwrapped(mesh, resolution);
  ASSERT_EQ(mapped.mesh.triangles.size(), mesh.triangles.size());
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    ASSERT_GT(mapped.uv_area(t), 0) << "triangle " << t;
    ASSERT_EQ(area_vector(mapped.mesh, t), area_vector(mesh, t));
  }
  for (const V2f& uv : mapped.mesh.map_uvs) ASSERT_EQ(uv, V2f(saturate(uv.x), saturate(uv.y)));
  EXPECT_EQ(mapped.overlaps(), 0);
  EXPECT_GE(mapped.cover(), least_cover);
  EXPECT_GE(mapped.evenly_dense_share(), 0.95);
}

Mesh crumpled_sheet() {
  const auto position = [](float u, float v) { return V3f(u, v, 0.08F * random_unit(1, u * 1000, v * 1000)); };
  return sheet(position, 24, 24, "Foil");
}

TEST(Unwrap, ClosedShapesLieFlatAndFillTheMap) {
  expect_sound_unwrap(sphere({0, 0, 0}, 1), 256, 0.55);
  expect_sound_unwrap(box({0, 0, 0}, {1, 2, 3}), 256, 0.55);
  expect_sound_unwrap(cylinder({0, 0, 0}, 1, 3), 256, 0.55);
}

TEST(Unwrap, ASpiralRampDoesNotLieOnItself) {
  const auto position = [](float u, float v) {
    return V3f((1 + u) * std::sin(20 * v), 0.3F * v, (1 + u) * std::cos(20 * v));
  };
  expect_sound_unwrap(sheet(position, 3, 150, "Ramp"), 256, 0.3);
}

TEST(Unwrap, ACrumpledSheetLosesNoFace) {
  expect_sound_unwrap(crumpled_sheet(), 256, 0.3);
}

TEST(Unwrap, DoesNotDependOnTheScale) {
  const Mesh mesh = crumpled_sheet();
  const std::vector<V2f> uvs = unwrapped(mesh).mesh.map_uvs;
  for (const float scale : {0x1p-14F, 0x1p14F}) {
    EXPECT_EQ(unwrapped(transformed(mesh, Imath::M44f().setScale(scale))).mesh.map_uvs, uvs);
  }
}

TEST(Unwrap, OccludersTakeNoRoom) {
  const Mapped mapped = unwrapped(combined({floor(1), as_occluder(sphere({0, 2, 0}, 1))}));
  EXPECT_GT(mapped.uv_area(0) + mapped.uv_area(1), 0.95);
}

TEST(Unwrap, ASmallPartGetsItsShareBesideAVastOneOrManyOthers) {
  const auto statue_cover = [](std::vector<Mesh> parts) {
    parts.insert(parts.begin(), box({0, 0, 0}, {0.5F, 2, 0.5F}));
    const Mapped mapped = unwrapped(combined(parts));
    double cover = 0;
    for (std::size_t t = 0; t < 12; ++t) cover += mapped.uv_area(t);
    return cover;
  };
  EXPECT_GT(statue_cover({floor(200)}), 0.02);
  EXPECT_GT(statue_cover(std::vector(50, floor(30))), 0.01);
  std::vector pebbles(300, floor(0.05F));
  pebbles.push_back(floor(200));
  EXPECT_GT(statue_cover(pebbles), 0.015);
}

TEST(Unwrap, ALongStripIsCutAndOneLongFaceIsSqueezed) {
  const auto strip = [](float u, float v) { return V3f(100 * u, 0.1F * v, 0); };
  expect_sound_unwrap(sheet(strip, 500, 1, "Rail"), 256, 0.4);
  const Mapped whole = unwrapped(sheet(strip, 1, 1, "Rail"));
  EXPECT_GT(whole.cover(), 0.4);
  EXPECT_EQ(whole.overlaps(), 0);
}

TEST(Unwrap, TooManyChartsForTheMapGetAWarning) {
  std::vector<Mesh> tiles;
  tiles.reserve(200);
  for (int i = 0; i < 200; ++i) tiles.push_back(floor(1, static_cast<float>(i)));
  const Mapped crowded = unwrapped(combined(tiles), 16);
  EXPECT_THAT(crowded.said, testing::HasSubstr("the 200 charts share texels"));
  EXPECT_NEAR(summed_area(rasterise(crowded.mesh, crowded.atlas).map), 200, 0.2);
  expect_sound_unwrap(combined(tiles), 64, 0.2);
}

TEST(Unwrap, ScansCoverMoreThanHalfOfTheMap) {
  if (!real_meshes()) GTEST_SKIP() << "PATINA_TEST_MESHES is not set";
  for (const char* name : {"statues/lion.obj", "statues/demosthenes.obj"}) {
    Journal journal;
    expect_sound_unwrap(import_mesh(*real_meshes() / name, {}, journal), 1024, 0.55);
  }
}

}  // namespace
}  // namespace patina::test
