// Details that are far smaller than the flow's cubes.
#include "baked.h"
#include "patina/maps/flow_graph.h"

namespace patina::test {
namespace {

/// A strip along X with a profile of (z, y) points, which faces to their left.
Mesh extruded(const std::vector<V2f>& profile, float half_length, const std::string& name) {
  std::vector<Mesh> strips;
  for (std::size_t i = 0; i + 1 < profile.size(); ++i) {
    const V2f side = profile[i] - profile[i + 1];
    strips.push_back(
        quad({-half_length, profile[i + 1].y, profile[i + 1].x}, {2 * half_length, 0, 0}, {0, side.y, side.x}, name));
  }
  return combined(strips);
}

/// A block with a flat top, whose front is z = 0, and a fitting along that 2 m up.
Baked facade(float width, const std::vector<V2f>& fitting) {
  std::vector<Mesh> parts{box({-width / 2, 0, -width / 2}, {width / 2, 3, 0})};
  if (!fitting.empty()) parts.push_back(extruded(fitting, width / 2, "Fitting"));
  BakeOptions options;
  options.maps = {"runoff"};
  options.streak_length = PatternLength{1e6};
  return {combined(parts), options, 48, Unwrap::always};
}

/// The share of the top's water that passes a height on the front, by the flow itself.
double share_passing(const Baked& baked, float height) {
  const FlowGraph& flow = *baked.map.flow;
  const Imath::M44f to_model = flow.to_cubes.inverse();
  std::vector<double> water(flow.nodes.size());
  double all = 0;
  double passing = 0;
  for (const std::uint32_t i : downstream_order(flow.nodes)) {
    const FlowNode& node = flow.nodes[i];
    const float y = ((V3f(node.cube) + V3f(0.5F)) * to_model).y;
    if (node.normal.y > 0.99F && y > 2.8F) all += node.area, water[i] += node.area;
    if (node.normal.z > 0.99F && y - flow.cube_m / 2 <= height && height < y + flow.cube_m / 2)
      passing += water[i] * node.run;
    for (const Outlet& outlet : node.outlets) {
      if (outlet.node != no_flow_node) water[outlet.node] += water[i] * outlet.share;
    }
  }
  return passing / all;
}

TEST(WaterAtEdges, ADripEdgeKeepsMostOffTheWallAtAnySize) {
  for (const float width : {3.0F, 30.0F}) {
    SCOPED_TRACE(width);
    const double flush = share_passing(facade(width, {}), 1);
    const Baked dripping = facade(width, {{0, 2.036F}, {0.05F, 2}, {0.05F, 1.975F}});
    EXPECT_NEAR(flush, 0.375, 0.05);
    EXPECT_NEAR(share_passing(dripping, 0.6F) / flush, 0.25, 0.12);
    EXPECT_LT(share_passing(dripping, 1.85F), 0.3 * share_passing(dripping, 0.6F));
    EXPECT_GT(dripping.mean("runoff_splash", [](const V3f& p, const V3f& n) { return n.z > 0.9F && p.y < 0.5F; }), 0.1);
  }
}

TEST(WaterAtEdges, AGutterTakesAllOfIt) {
  const Baked baked = facade(30, {{0, 1.93F}, {0.12F, 1.93F}, {0.12F, 2.03F}});
  EXPECT_GT(share_passing(baked, 2.5F), 0.3);
  EXPECT_LT(share_passing(baked, 1), 0.01);
}

TEST(WaterAtEdges, ABevelSendsNoneToAnotherFace) {
  BakeOptions options;
  options.maps = {"runoff"};
  options.streak_length = PatternLength{1e6};
  options.streak_width = PatternLength{0.03};
  for (const float bevel : {0.003F, 0.008F, 0.02F}) {
    // The back is sharp, and each side drains the half that is nearer to it.
    const std::vector<V2f> profile{{-0.5F, 0}, {-0.5F, 3}, {-bevel, 3}, {0, 3 - bevel}, {0, 0}};
    Mesh plinth = extruded(profile, 5, "Plinth");
    std::ranges::fill(plinth.triangle_parts, 0);
    EXPECT_NEAR(share_passing(Baked(plinth, options, 32, Unwrap::always), 1.5F), 0.5, 0.07) << bevel;
  }
}

}  // namespace
}  // namespace patina::test
