#include <numeric>

#include "patina/mesh/topology.h"
#include "patina/shape/budgeted_mesh.h"
#include "support/scratch.h"
#include "wearing.h"

namespace patina::test {
namespace {

/// A square of half a metre that faces +Z, with upright flutes 4 mm from crest to trough and 25 mm apart.
Mesh fluted_wall() {
  return sheet([](float u, float v) { return V3f(u / 2, v / 2, 0.002F * std::sin(40 * pi * u)); }, 200, 20, "Wall");
}

/// The mean and the range of z, over the vertices in a box.
std::pair<float, float> depths_in(const WornMesh& worn, const Imath::Box3f& box) {
  std::vector<float> depths;
  for (const V3f& position : worn.positions) {
    if (box.intersects(position)) depths.push_back(position.z);
  }
  const auto [low, high] = std::ranges::minmax(depths);
  return {std::accumulate(depths.begin(), depths.end(), 0.0F) / static_cast<float>(depths.size()), high - low};
}

TEST(Recession, FollowsTheLossAndTakesCarvingOnlyWhereThereIsLoss) {
  Wearing wall(fluted_wall(), 0, 256);
  const Tessellation facets = tessellate(wall.mesh, even_detail(0.001F), 100'000);
  const WornMesh worn = displace(facets, wall.lose([](const V3f& at) { return at.y > 0.25F ? 6000 : 0; }));
  const auto [sheltered_m, kept_m] = depths_in(worn, {{0.1F, 0.05F, -1}, {0.4F, 0.2F, 1}});
  const auto [exposed_m, left_m] = depths_in(worn, {{0.1F, 0.3F, -1}, {0.4F, 0.45F, 1}});
  EXPECT_NEAR(sheltered_m, 0, 1e-4);
  EXPECT_NEAR(kept_m, 0.004, 2e-4);
  EXPECT_NEAR(exposed_m, -0.006, 4e-4);
  EXPECT_LT(left_m, 0.001);
}

TEST(Recession, RoundsABlocksEdgesSmoothlyAndOpensNoCrack) {
  Wearing block(box(V3f(-0.2F), V3f(0.2F)), 0, 256);
  const Tessellation facets = tessellate(block.mesh, even_detail(0.002F), 100'000);
  WornMesh before = facets.mesh;
  for (int loss_um = 500; loss_um <= 10'000; loss_um += 500) {
    const WornMesh worn = displace(facets, block.lose(static_cast<float>(loss_um)));
    for (std::size_t i = 0; i < worn.positions.size(); ++i)
      ASSERT_LT((worn.positions[i] - before.positions[i]).length(), 0.0025F) << loss_um;
    before = worn;
  }
  const auto reach = [&](const V3f& direction) {
    float most = 0;
    for (const V3f& position : before.positions) most = std::max(most, position.dot(direction.normalized()));
    return most;
  };
  EXPECT_NEAR(reach({1, 0, 0}), 0.19, 0.002);
  // A sharp edge would reach 0.269.
  EXPECT_THAT(reach({1, 1, 0}), testing::AllOf(testing::Lt(0.267), testing::Gt(0.255)));
  EXPECT_THAT(opposite_edges(before.triangles), testing::Each(testing::Ne(no_edge)));
}

/// A block on a thin leg, with a tail of the same 2 cm radius that reaches to x = 0.8.
Mesh beast() {
  const Imath::M44f lying = Imath::M44f().rotate(V3f(0, 0, -pi / 2)) * Imath::M44f().translate(V3f(0.29F, 0.6F, 0));
  return combined({box({-0.3F, 0.3F, -0.3F}, {0.3F, 0.9F, 0.3F}), cylinder(V3f(0), 0.02F, 0.31F, 24, "Leg"),
                   transformed(cylinder(V3f(0), 0.02F, 0.51F, 24, "Tail"), lying)});
}

TEST(Recession, SnapsATailThatHasThinnedButNeverALeg) {
  Wearing statue(beast(), 0, 384);
  const Tessellation facets = tessellate(statue.mesh, even_detail(0.002F), 200'000);
  const auto bounds_after = [&](float loss_um) {
    const WornMesh worn = displace(facets, statue.lose(loss_um));
    Imath::Box3f bounds;
    for (const Triangle& corners : worn.triangles) {
      for (const std::uint32_t vertex : corners) bounds.extendBy(worn.positions[vertex]);
    }
    return bounds;
  };
  EXPECT_GT(bounds_after(5000).max.x, 0.77);
  const Imath::Box3f broken = bounds_after(12'000);
  EXPECT_LT(broken.max.x, 0.38);
  EXPECT_LT(broken.min.y, 0.03);
  EXPECT_NEAR(broken.max.y, 0.888, 0.004);
}

TEST(Budget, HoldsTheCountTheShapeAndTheUvs) {
  Wearing block(box(V3f(-0.2F), V3f(0.2F)), 0);
  const std::vector<std::uint32_t> groups(block.mesh.triangles.size());
  const BudgetedMesh budgeted = budgeted_mesh(block.lose(10'000), groups, 1500);
  const Mesh& mesh = budgeted.mesh;
  EXPECT_THAT(mesh.triangles.size(), testing::AllOf(testing::Le(1500), testing::Gt(300)));
  EXPECT_THAT(opposite_edges(welded_triangles(mesh)), testing::Each(testing::Ne(no_edge)));
  EXPECT_NEAR(ageing_bounds(mesh).size().x, 0.38, 0.004);
  const MapLocator locator(budgeted);
  for (Site site = 0; site < block.surface.site_count(); site += 7) {
    const SurfacePatch patch = block.evaluator->patch_of(site);
    const V2f uv = interpolate(block.mesh.map_uvs, block.mesh.triangles[patch.triangle], patch.weights);
    const SurfacePoint point = locator.find(0, 0, uv).value_or(SurfacePoint());
    const V3f worn = interpolate(mesh.positions, mesh.triangles[point.triangle], point.weights);
    ASSERT_LT((worn - block.position(patch)).length(), 0.035F);
  }
  EXPECT_THAT(error_of([&] { budgeted_mesh(*block.shape, groups, 6); }), testing::HasSubstr("too few"));
}

}  // namespace
}  // namespace patina::test
