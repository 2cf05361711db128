#include "patina/maps/flow_graph.h"

#include <bit>
#include <numeric>

#include "patina/core/parallel.h"

namespace patina {

// Kahn 1962. Taking the latest node first follows one stream down, whose nodes lie together in memory.
std::vector<std::uint32_t> downstream_order(std::span<const FlowNode> nodes) {
  std::vector<std::uint32_t> waiting(nodes.size());
  for (const FlowNode& node : nodes) {
    for (const Outlet& outlet : node.outlets) {
      if (outlet.node != no_flow_node) ++waiting[outlet.node];
    }
  }
  std::vector<std::uint32_t> ready;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (waiting[i] == 0) ready.push_back(i);
  }
  std::vector<std::uint32_t> order;
  order.reserve(nodes.size());
  while (!ready.empty()) {
    order.push_back(ready.back());
    ready.pop_back();
    for (const Outlet& outlet : nodes[order.back()].outlets) {
      if (outlet.node != no_flow_node && --waiting[outlet.node] == 0) ready.push_back(outlet.node);
    }
  }
  return order;
}

FlowIndex::FlowIndex(const FlowGraph& flow, int reach)
    : to_cubes_(flow.to_cubes),
      reach_(reach),
      per_reach_(1.0F / static_cast<float>(reach)),
      shift_(std::bit_width(static_cast<unsigned>(reach)) - 1),
      column_mask_(std::bit_ceil(2 * flow.nodes.size() + 1) - 1),
      entries_(flow.nodes.size()) {
  if (!flow.nodes.empty()) {
    const auto [low, high] =
        std::ranges::minmax_element(flow.nodes, {}, [](const FlowNode& node) { return node.cube.y; });
    lowest_ = bucket_of(low->cube).y;
    height_ = std::min<std::int64_t>(bucket_of(high->cube).y - lowest_, 1 << 20);
  }
  starts_.resize(column_mask_ + height_ + 2);
  std::vector<std::uint32_t> places(entries_.size());
  for (std::size_t i = 0; i < places.size(); ++i) ++starts_[places[i] = slot_of(bucket_of(flow.nodes[i].cube))];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (std::uint32_t& place : places) place = --starts_[place];
  parallel_for(places.size(), [&](std::uint32_t i) {
    const FlowNode& node = flow.nodes[i];
    entries_[places[i]] = {node.cube, node.normal, node.area, i, node.part};
  });
}

}  // namespace patina
