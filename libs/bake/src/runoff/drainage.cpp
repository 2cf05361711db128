#include "runoff/drainage.h"

#include <utility>

#include "patina/core/parallel.h"
#include "runoff/run_tracing.h"

namespace patina {
namespace {

/// Less than this share of the open rain leaves a node dry.
constexpr float least_water = 1e-3F;
/// So much of the rain comes in showers, which get much further before they dry.
constexpr float shower_share = 0.12F;
/// Where a shower has dried away, storms still pass, and carry matter on.
constexpr float most_drying = 0.4F;

void pass_sources(const std::array<WaterSource, 3>& from, std::uint16_t from_part, float water_m2, float share,
                  std::uint16_t to_part, std::array<WaterSource, 3>& to) {
  for (const WaterSource& source : from) {
    if (source.part == no_part || source.part == to_part) continue;
    add_source(to, {source.part, source.water_m2 * share});
    water_m2 -= source.water_m2;
  }
  if (from_part != to_part && water_m2 > 0) add_source(to, {from_part, water_m2 * share});
}

}  // namespace

void add_source(std::array<WaterSource, 3>& sources, const WaterSource& more) {
  auto place = std::ranges::find(sources, more.part, &WaterSource::part);
  if (place == sources.end()) {
    place = std::ranges::min_element(sources, {}, &WaterSource::water_m2);
    if (place->water_m2 >= more.water_m2) return;
    *place = {more.part, 0};
  }
  place->water_m2 += more.water_m2;
}

Drainage::Drainage(Baking& baking) : catchment(cut_catchment(baking)) {
  const Terrain terrain(baking, catchment);
  Routes routes = route_water(terrain, catchment, baking.journal);
  drips = std::move(routes.drips);
  std::vector<FlowNode>& nodes = catchment.flow.nodes;
  const float cube_m = catchment.flow.cube_m;
  for (const NodePatch& patch : catchment.patches) water_m2.push_back(patch.rain_m2);
  storm_m2 = water_m2;
  std::vector<float> shower_m2 = water_m2;
  std::vector<float> drizzle_m2 = water_m2;
  sources.resize(nodes.size());

  const std::vector<std::uint32_t> order = downstream_order(nodes);
  for (const std::uint32_t i : order) {
    FlowNode& node = nodes[i];
    const float least_m2 = least_water * square(cube_m) * node.area;
    for (std::vector<float>* water : {&drizzle_m2, &shower_m2, &storm_m2}) {
      if ((*water)[i] <= least_m2) (*water)[i] = 0;
    }
    water_m2[i] = mix(drizzle_m2[i], shower_m2[i], shower_share);
    if (storm_m2[i] == 0) continue;
    // A stream that drains q for each metre of its width dries over the root of q times the streak length. So it ends
    // at a definite place, and a strong one outruns a weak one.
    const float slope = std::sqrt(1 - std::min(square(node.normal.y), 1.0F));
    const float thirst = mix(0.05F, 2.4F, square(square(smoothstep(0.1F, 0.95F, slope))));
    const auto drying_of = [&](float stream_m2) {
      const float drained_m = stream_m2 * node.run / (std::max(node.area, 0.05F) * cube_m);
      return thirst * node.run * cube_m / std::sqrt(drained_m * catchment.sizes.streak_length + 1e-30F);
    };
    node.drying = std::min(drying_of(shower_m2[i]), most_drying);
    const float drizzle_left_m2 = drizzle_m2[i] * std::exp(-2 * drying_of(drizzle_m2[i]));
    const float shower_left_m2 = shower_m2[i] * std::exp(-shower_drying * drying_of(shower_m2[i]));
    const float left = mix(drizzle_left_m2, shower_left_m2, shower_share) / (water_m2[i] + 1e-30F);
    for (const Outlet& outlet : node.outlets) {
      if (outlet.node == no_flow_node) break;
      storm_m2[outlet.node] += storm_m2[i] * outlet.share;
      shower_m2[outlet.node] += shower_left_m2 * outlet.share;
      drizzle_m2[outlet.node] += drizzle_left_m2 * outlet.share;
      pass_sources(sources[i], node.part, water_m2[i], left * outlet.share, nodes[outlet.node].part,
                   sources[outlet.node]);
    }
  }
  catchment.flow.runs = trace_runs(terrain, find_run_sources(catchment, routes.ways, order, shower_m2));

  // Where a drip lands, it wets as much as it would in running much further.
  constexpr float dwell_cubes = 8;
  for (const DripLanding& drip : drips) {
    if (drip.to.node == no_flow_node || water_m2[drip.to.node] == 0) continue;
    FlowNode& node = nodes[drip.to.node];
    node.run +=
        dwell_cubes * saturate(node.normal.y) * saturate(water_m2[drip.from] * drip.to.share / water_m2[drip.to.node]);
  }
}

FlowGraph Drainage::wet_flow() const {
  const FlowGraph& all = catchment.flow;
  FlowGraph wet{all.to_cubes, all.cube_m, {}, all.runs};
  std::vector<std::uint32_t> numbers(all.nodes.size(), no_flow_node);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (storm_m2[i] == 0) continue;
    numbers[i] = wet.nodes.size();
    wet.nodes.push_back(all.nodes[i]);
  }
  parallel_for(wet.nodes.size(), [&](std::size_t i) {
    std::size_t kept = 0;
    for (const Outlet& outlet : std::exchange(wet.nodes[i].outlets, {})) {
      if (outlet.node == no_flow_node || numbers[outlet.node] == no_flow_node) continue;
      wet.nodes[i].outlets[kept++] = {numbers[outlet.node], outlet.share};
    }
  });
  round_as_stored(wet);
  return wet;
}

}  // namespace patina
