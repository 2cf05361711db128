// After Dorsey, Pedersen and Hanrahan 1996, "Flow and Changes in Appearance": water runs down the surface, clings a
// little way round an overhang, and drips. Each node follows it over the true surface, as far as a lower node.
#include "runoff/routing.h"

#include "patina/core/joined.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "runoff/handover.h"

namespace patina {
namespace {

/// Follows one node's water over the surface.
class Router {
 public:
  Router(const Terrain& terrain, std::uint32_t node, Handover& handover)
      : terrain_(terrain), patch_(terrain.catchment.patches[node]), hold_(patch_.hold), handover_(handover) {
    if (const V3f& mean = terrain.catchment.flow.nodes[node].normal; mean.dot(hold_.face) > 0.5F && !is_level(mean))
      hold_.normal = mean;
  }

  WayOut route() {
    if (-hold_.normal.y > water_grip) return let_go(terrain_, hold_, V3f(0), 1, handover_);
    if (is_level(hold_.face)) {
      spill();
    } else if (!run(Terrain::downhill(hold_, relief_drift() + waver()), 1)) {
      overflow();
    }
    return way_;
  }

 private:
  /// No wall is quite smooth, so a stain spreads as it goes down and has no ruled edges.
  float waver() const { return 0.3F * (random_unit(handover_.key(), 2) - 0.5F); }

  /// A relief in the normal texture draws water into its grooves, and to the lowest point of what stands out.
  float relief_drift() const {
    const V3f across = across_of(hold_.normal);
    const V3f tilt = terrain_.source.tilt(patch_.point.triangle, patch_.point.weights, terrain_.cube_m);
    const float underside = smoothstep(0, 0.2F, tilt.dot(across.cross(hold_.normal)));
    return std::clamp(tilt.dot(across) * mix(0.5F, -4.0F, underside), -1.2F, 1.2F);
  }

  /// Hands water on after a step from `from`. False if it has come to nothing lower.
  bool finish(const Foothold& from, const V3f& heading, const Crawler::Step& step, float share) {
    if (Terrain::ends_at_edge(step)) {
      way_ = std::max(way_, let_go(terrain_, from, heading * step.length, share, handover_));
      return true;
    }
    if (!handover_.arrive(step.next.value_or(from), share, heading, step.clear_m)) return false;
    way_ = std::max(way_, WayOut::runs_on);
    return true;
  }

  /// Over any faces that are too small to have nodes of their own. If it is false, `hold_` is where the water stands.
  bool run(V3f heading, float share) {
    constexpr int most_strides = 8;
    for (int stride = 0; stride < most_strides && heading != V3f(0); ++stride) {
      const Crawler::Step step = terrain_.crawler.step(hold_, heading, terrain_.cube_m);
      if (finish(hold_, heading, step, share)) return true;
      heading = Terrain::onward(hold_, heading, step);
      hold_ = step.next.value_or(hold_);
    }
    return false;
  }

  /// A shallow hollow fills, and then spills. So does a level gutter, at its end.
  void overflow() {
    const V3f across = is_level(hold_.face) ? V3f(1, 0, 0) : across_of(hold_.normal);
    const V3f along = across.cross(hold_.normal);
    const float brim_y = hold_.position.y + std::min(1.5F * terrain_.cube_m, terrain_.sizes.cling);
    for (const int strides : {4, 16}) {
      for (const V3f& heading : {across, -across, along, -along}) {
        if (overflows(heading, strides, brim_y)) return;
      }
    }
  }

  bool overflows(V3f heading, int strides, float brim_y) {
    Foothold hold = hold_;
    for (int stride = 0; stride < strides; ++stride) {
      heading = heading_in(heading, hold.face);
      if (heading == V3f(0)) return false;
      const Crawler::Step step =
          terrain_.crawler.step(hold, heading, terrain_.cube_m * (1 + static_cast<float>(stride) / 4));
      if (hold.position.y + heading.y * step.length > brim_y) return false;
      const bool is_lower = !step.next || step.next->position.y < patch_.centre.y - 0.05F * terrain_.cube_m;
      if (is_lower && finish(hold, heading, step, 1)) return true;
      if (!step.next) return false;
      if (step.blocked) heading += hold.face;
      hold = *step.next;
    }
    return false;
  }

  /// A level node has a way of its own only at an edge, whether that is sharp, bevelled or round.
  void spill() {
    const Imath::M44f& to_cubes = terrain_.catchment.flow.to_cubes;
    std::array<V3f, 4> ways;
    std::size_t count = 0;
    for (int side = 0; side < 4; ++side) {
      const int axis = side / 2 * 2;
      const V3f heading = V3f(to_cubes[0][axis], 0, to_cubes[2][axis]).normalized() * (side % 2 == 0 ? 1.0F : -1.0F);
      const Crawler::Step step = terrain_.crawler.step(hold_, heading, terrain_.cube_m);
      const bool falls_away = step.next && (step.next->position.y < patch_.centre.y - 2e-3F * terrain_.cube_m ||
                                            step.next->face.dot(heading) > least_slope);
      if (!step.next || (!step.blocked && falls_away)) ways[count++] = heading;
    }
    for (const V3f& heading : std::span(ways).first(count)) {
      hold_ = patch_.hold;
      run(heading, 1 / static_cast<float>(count));
    }
  }

  const Terrain& terrain_;
  const NodePatch& patch_;
  Foothold hold_;
  Handover& handover_;
  WayOut way_ = WayOut::stands;
};

}  // namespace

Routes route_water(const Terrain& terrain, Catchment& catchment, Journal& journal) {
  constexpr std::size_t block = 2048;
  std::vector<FlowNode>& nodes = catchment.flow.nodes;
  std::vector<WayOut> ways(nodes.size(), WayOut::stands);
  std::vector<std::vector<DripLanding>> drips(nodes.size() / block + 1);
  std::atomic<std::size_t> done = 0;
  parallel_blocks(nodes.size(), block, [&](std::size_t begin, std::size_t end) {
    for (auto i = static_cast<std::uint32_t>(begin); i < end; ++i) {
      if (catchment.patches[i].is_buried) continue;
      Handover handover(terrain, i, drips[begin / block]);
      ways[i] = Router(terrain, i, handover).route();
      handover.close(nodes[i]);
    }
    journal.progress("run-off", static_cast<double>(done += end - begin) / static_cast<double>(nodes.size()));
  });
  drain_level_nodes(catchment, ways);
  return {joined(std::move(drips)), std::move(ways)};
}

}  // namespace patina
