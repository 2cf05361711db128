// A stain grows as a front does in an adsorbing bed (Bohart and Adams 1920): what settles is in proportion to what the
// water carries and to the room that is left, so the surface fills near the source first. Rain leaches it out again
// in proportion to what is there, so it comes to a balance.
#include "water.h"

#include <numeric>
#include <utility>

#include "patina/core/joined.h"
#include "patina/core/parallel.h"
#include "patina/patterns/runs.h"

namespace patina {
namespace {

/// On a large model a stain of a real length would end within one node, and be lost.
constexpr float least_reach_cubes = 5;

}  // namespace

void Water::order_nodes() {
  const FlowGraph& flow = surface_.flow_graph();
  const std::vector<std::uint32_t> order = downstream_order(flow.nodes);
  if (flow.nodes.size() >> 24 != 0) fail("the surface map's flow has too many nodes; bake it again");
  ranks_.assign(flow.nodes.size(), no_flow_node);
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks_[order[rank]] = rank;
  reaches_.resize(order.size());
  parallel_for(order.size(), [&](std::size_t rank) {
    const FlowNode& node = flow.nodes[order[rank]];
    reaches_[rank] = {node.outlets, node.run * flow.cube_m, node.drying * shower_drying};
    for (Outlet& outlet : reaches_[rank].outlets) {
      if (outlet.node != no_flow_node) outlet.node = ranks_[outlet.node];
    }
  });
}

void Water::join(Region& region) {
  if (carried_.empty()) return;
  Links& links = links_[&region];
  if (ranks_.empty()) order_nodes();

  constexpr std::size_t block = 4096;
  constexpr float least_weight = 0.06F;  // beside the site's greatest
  const FlowGraph& flow = surface_.flow_graph();
  const FlowIndex index(flow, flow_reach_for(flow, region.texel_m()));
  const auto positions = region.vectors("position");
  const auto normals = region.vectors("normal");
  std::vector<std::vector<Links::Link>> found(region.size() / block + 1);
  links.offsets.resize(region.size() + 1);
  parallel_blocks(region.size(), block, [&](std::size_t begin, std::size_t end) {
    std::vector<Outlet> near;
    for (std::size_t site = begin; site < end; ++site) {
      near.clear();
      float greatest = 0;
      index.for_each_near(vector_at(positions, site), vector_at(normals, site), region.part(site),
                          [&](std::uint32_t node, float weight) {
                            if (ranks_[node] != no_flow_node) near.push_back({ranks_[node], weight});
                            greatest = std::max(greatest, weight);
                          });
      std::erase_if(near, [&](const Outlet& link) { return link.share < least_weight * greatest; });
      float total = 0;
      for (const Outlet& link : near) total += link.share;
      float so_far = 0;
      int given = 0;
      for (const Outlet& link : near) {
        so_far += link.share;
        const int parts = (static_cast<int>(so_far / total * (2 * Links::Link::whole)) + 1) / 2 - given;
        if (parts == 0) continue;
        given += parts;
        found[begin / block].push_back({link.node, static_cast<std::uint32_t>(parts - 1)});
        ++links.offsets[site + 1];
      }
    }
  });
  std::partial_sum(links.offsets.begin(), links.offsets.end(), links.offsets.begin());
  links.nodes = joined(std::move(found));
  const std::span<const float> areas = region.channel("area.Y");
  links.node_areas.resize(reaches_.size());
  for (std::size_t site = 0; site < region.size(); ++site) {
    for (const Links::Link link : links.of(site)) links.node_areas[link.node] += link.share() * areas[site];
  }
}

void Water::release(const std::string& matter, Region& region, std::vector<float> depths_um) {
  constexpr std::size_t block = 16'384;
  const std::span<const float> areas = region.channel("area.Y");
  std::vector<double> volumes(areas.size() / block + 1);
  parallel_blocks(areas.size(), block, [&](std::size_t begin, std::size_t end) {
    volumes[begin / block] = std::transform_reduce(&depths_um[begin], depths_um.data() + end, &areas[begin], 0.0);
  });
  Load& load = loads_[matter];
  load.released_cm3 = std::accumulate(volumes.begin(), volumes.end(), load.released_cm3.value_or(0));
  if (carried_.contains(matter)) load.sources.push_back({&region, std::move(depths_um)});
}

void Water::offer(const std::string& matter, const Sink& sink) {
  if (!carried_.contains(matter)) return;
  for (const char* name : {"area.Y", "normal.Y"}) sink.region.channel(name);
  if (sink.region.surface().channels.contains(runs_channel)) sink.region.channel(std::string(runs_channel));
  loads_[matter].sinks.push_back(sink);
}

/// What each node starts with. What dry sites give leaves the model.
std::vector<float> Water::take_up(Load& load) const {
  std::vector<float> carried(reaches_.size());
  for (const Source& source : load.sources) {
    const std::span<const float> areas = source.region->channel("area.Y");
    const Links& links = links_.at(source.region);
    double left = 0;
    for (std::size_t site = 0; site < areas.size(); ++site) {
      const float volume = source.depths_um[site] * areas[site];
      if (volume == 0) continue;
      if (links.of(site).empty()) left += volume;
      for (const Links::Link link : links.of(site)) carried[link.node] += volume * link.share();
    }
    load.budget += {0, 0, left};
  }
  return carried;
}

Water::Bed Water::bed_of(const Sink& sink) const {
  Bed bed{&sink,
          &links_.at(&sink.region),
          std::vector<float>(sink.region.size()),
          std::vector<V3f>(reaches_.size(), V3f(0)),
          1 / std::max(sink.reach_m, least_reach_cubes * surface_.flow_graph().cube_m),
          sink.expansion / sink.capacity_um};
  const std::span<const float> areas = sink.region.channel("area.Y");
  const std::span<const float> inclines = sink.region.channel("normal.Y");
  // A map of an earlier format has no runs.
  const std::span<const float> runs = surface_.channels.contains(runs_channel)
                                          ? sink.region.channel(std::string(runs_channel))
                                          : std::span<const float>();
  const std::span<const float> thickness_um = sink.strata.thickness_um[sink.layer];
  const float per_layer = 1 / sink.expansion;
  for (std::size_t site = 0; site < areas.size(); ++site) {
    float& capacity_um = bed.capacities_um[site];
    capacity_um = sink.where[site] * sink.capacity_um;
    if (capacity_um == 0) continue;
    const float even_um = capacity_um;
    if (!runs.empty()) capacity_um *= run_factor(sink.gathering, runs[site], inclines[site]);
    const V3f volumes =
        V3f(capacity_um, std::min(thickness_um[site], capacity_um), even_um) * (areas[site] * per_layer);
    for (const Links::Link link : bed.links->of(site)) bed.nodes[link.node] += volumes * link.share();
  }
  return bed;
}

/// Solves d held / dt = uptake (capacity - held) - leaching held, so that one long stride does what many short ones
/// would.
Water::Uptake Water::exchange(Bed& bed, std::size_t node, float carried) const {
  const float capacity = bed.nodes[node].x;
  const float held = bed.nodes[node].y;
  const float leaching = bed.sink->leaching;
  const float even = bed.nodes[node].z;
  bed.nodes[node] = {0, 1, 0};
  if (capacity <= 0 || (carried == 0 && held * leaching == 0)) return {};

  // A share depth / (1 + depth) settles, and the depth goes with the share of the capacity that is still empty.
  // Runs don't change it, so a wound or a bolt stains what is below it whether or not one passes there.
  const Reach& reach = reaches_[node];
  const float depth_a_room = (reach.drying + reach.run_m * bed.per_reach_m) * bed.per_capacity_um * even / capacity;
  const float most_room = capacity - held * std::max(1 - leaching, 0.0F);
  const float uptake = carried * depth_a_room / (bed.links->node_areas[node] + depth_a_room * most_room);
  const float folds = uptake + leaching;
  if (folds == 0) return {};
  const float changed = folds < 0.02F ? folds * (1 - folds / 2) : 1 - std::exp(-folds);
  const float balance = uptake / folds;
  bed.nodes[node] = {balance * changed, 1 - changed, 0};
  const float leached = leaching * mix(balance * capacity, held, changed / folds);
  return {(balance * capacity - held) * changed + leached, leached};
}

void Water::fill(const Bed& bed) {
  const Sink& sink = *bed.sink;
  const auto fill_site = [&](std::size_t site) {
    const float capacity_um = bed.capacities_um[site];
    if (capacity_um == 0) return;
    float& thickness_um = sink.strata.thickness_um[sink.layer][site];
    const float held_um = std::min(thickness_um, capacity_um);
    float gain_um = 0;
    for (const Links::Link link : bed.links->of(site))
      gain_um += link.share() * (bed.nodes[link.node].x * capacity_um - (1 - bed.nodes[link.node].y) * held_um);
    if (gain_um > 0) sink.strata.add(sink.layer, site, gain_um);
    if (gain_um < 0) thickness_um = std::max(thickness_um + gain_um, 0.0F);
  };
  parallel_for(bed.capacities_um.size(), fill_site, 16384);
}

void Water::sweep(Load& load, std::vector<float>& carried_by_node) const {
  double settled_cm3 = 0;
  double left_cm3 = 0;
  for (std::size_t node = 0; node < reaches_.size(); ++node) {
    const Reach& reach = reaches_[node];
    float carried = carried_by_node[node];
    // Far down a stain there is so little that it would only slow the arithmetic.
    if (carried < 1e-25F) carried = 0;
    for (Bed& bed : load.beds) {
      // What is leached stays in solution, and leaves the model.
      const auto [settled, leached] = exchange(bed, node, carried);
      settled_cm3 += settled - leached;
      left_cm3 += leached;
      carried = std::max(carried - settled, 0.0F);
    }
    if (carried == 0) continue;
    float kept = 0;
    for (const Outlet& outlet : reach.outlets) {
      if (outlet.node == no_flow_node) continue;
      carried_by_node[outlet.node] += carried * outlet.share;
      kept += outlet.share;
    }
    left_cm3 += carried * (1 - kept);
  }
  load.budget += {0, settled_cm3, left_cm3};
}

void Water::flow(MatterBudgets& budgets) {
  std::vector<Load*> loads;
  for (auto& [matter, load] : loads_) {
    if (!load.released_cm3) continue;
    load.budget = {*load.released_cm3, 0, load.sinks.empty() ? *load.released_cm3 : 0};
    if (!load.sinks.empty()) loads.push_back(&load);
  }
  const auto carry = [&](std::size_t i) {
    Load& load = *loads[i];
    std::vector<float> carried;
    parallel_invoke([&] { carried = take_up(load); },
                    [&] {
                      for (const Sink& sink : load.sinks) load.beds.push_back(bed_of(sink));
                    });
    sweep(load, carried);
  };
  parallel_for(loads.size(), carry, 1);

  for (const auto& entry : loads_) {
    for (const Bed& bed : entry.second.beds) fill(bed);
    if (entry.second.released_cm3) budgets[entry.first] += entry.second.budget;
  }
  loads_.clear();
}

}  // namespace patina
