#include "baked.h"
#include "patina/mesh/measures.h"

namespace patina::test {
namespace {

Mesh turned_to_sky(Mesh mesh) {
  Journal journal;
  turn_sheets_to_sky(mesh, journal);
  return mesh;
}

/// Two slopes of 29 degrees, which face up.
Mesh gabled_roof() {
  return sheet([](float u, float v) { return V3f(4 * u, 3.5F - 2 * std::abs(v - 0.5F), 3.6F * (1 - v)); }, 1, 2,
               "Roof");
}

TEST(SkySide, ARoofThatIsWoundDownwardGetsTheSameRain) {
  const Baked upward(gabled_roof(), only({"rain"}));
  const Baked downward(turned_to_sky(inside_out(gabled_roof())), only({"rain"}));
  EXPECT_GT(upward.mean("rain"), 0.8);
  EXPECT_NEAR(downward.mean("rain"), upward.mean("rain"), 0.01);
}

TEST(SkySide, AnOpenShellThatFacesInwardIsTurnedWhole) {
  const auto dome = [](float u, float v) {
    const float ring = std::cos(1.5F * v);
    return V3f(ring * std::sin(2 * pi * u), std::sin(1.5F * v), ring * std::cos(2 * pi * u));
  };
  const Mesh mesh = turned_to_sky(inside_out(sheet(dome, 16, 6, "Dome")));
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const std::uint32_t vertex = mesh.triangles[t][0];
    EXPECT_GT(area_vector(mesh, t).dot(V3d(mesh.positions[vertex])), 0);
    EXPECT_GT(mesh.normals[vertex].dot(mesh.positions[vertex]), 0.9F);
  }
}

TEST(SkySide, EachLargePanelOfASheetHoldsItsMoreExposedSide) {
  // A narrow canopy, a wall and a wide floor, folded from one sheet that faces outward.
  const std::array profile{V2f(3, 0), V2f(0, 0), V2f(0, 2), V2f(1, 2)};
  const auto folded = [&](float u, float v) {
    const V2f& point = profile[std::lround(3 * v)];
    return V3f(point.x, point.y, 4 * u);
  };
  const Mesh before = sheet(folded, 1, 3, "Shelter");
  ASSERT_LT(area_vector(before, 0).y, 0);
  const Mesh after = turned_to_sky(before);
  EXPECT_GT(area_vector(after, 0).y, 0);
  for (std::size_t t = 2; t < after.triangles.size(); ++t) EXPECT_EQ(area_vector(after, t), area_vector(before, t));
}

TEST(SkySide, LeavesAFacadeUnderEavesACeilingUnderARoofAndAClosedRoom) {
  const Mesh facade = combined({quad({0, 0, 0}, {4, 0, 0}, {0, 3, 0}), box({0, 3, 0}, {4, 3.1F, 1.2F})});
  const Mesh ceiling = combined({inside_out(floor(2, 2)), floor(2.4F, 2.05F, "Roof")});
  for (const Mesh& mesh : {facade, ceiling, inside_out(box(V3f(0), V3f(1)))})
    EXPECT_EQ(turned_to_sky(mesh).triangles, mesh.triangles);
}

}  // namespace
}  // namespace patina::test
