// The hall of models/building.obj in still air. Its north wall is at z = -6, under eaves that reach to z = -6.8, and it
// stands on a terrace at y = 1. The tower's roof is flush with its walls.
#include "baked.h"
#include "patina/import/import.h"
#include "support/scratch.h"

namespace patina::test {
namespace {

Place terrace_strip(float z) {
  return [z](const V3f& p, const V3f& n) {
    return n.y > 0.99F && std::abs(p.y - 1) < 0.01F && std::abs(p.x) < 10 && std::abs(p.z - z) < 0.1F;
  };
}

TEST(Building, DripsUnderItsEavesKeepsTheWallDryAndStainsTheTower) {
  Journal journal;
  BakeOptions options;
  options.maps = {"rain", "runoff"};
  options.wind_speed = 0;
  options.rays = 16;
  const Baked baked(import_mesh(source_path("models/building.obj"), {}, journal), options, 640);
  const auto source_at = [&](const Place& place) {
    std::vector<float> parts = baked.values("runoff_part", place);
    std::ranges::sort(parts);
    return baked.map.header.parts.at(static_cast<int>(parts[parts.size() / 2])).object;
  };

  const double drip_line = baked.mean("runoff", terrace_strip(-6.7F));
  EXPECT_GT(drip_line, baked.mean("runoff", terrace_strip(-6.2F)) + 0.05);
  EXPECT_GT(drip_line, baked.mean("runoff", terrace_strip(-7.3F)) + 0.05);
  EXPECT_EQ(source_at(terrace_strip(-6.7F)), "Roof_Hall");
  EXPECT_THAT(baked.values("rain", terrace_strip(-6.5F)), testing::Each(0));
  EXPECT_THAT(baked.values("rain", terrace_strip(-7.1F)), all_near(1, 1e-4F));

  const Place sheltered = [](const V3f& p, const V3f& n) {
    return n.z < -0.99F && p.z < -5 && p.y > 1.5F && p.y < 9.7F;
  };
  EXPECT_THAT(baked.values("rain", sheltered), testing::Each(0));
  EXPECT_THAT(baked.values("runoff", sheltered), testing::Each(0));

  const Place tower = [](const V3f& p, const V3f& n) { return n.z > 0.99F && p.y > 18 && p.y < 18.8F; };
  EXPECT_GT(baked.mean("runoff", tower), 0.15);
  EXPECT_EQ(source_at(tower), "Roof_Tower");
}

}  // namespace
}  // namespace patina::test
