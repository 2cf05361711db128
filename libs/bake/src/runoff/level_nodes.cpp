// Water on a level surface goes to the nearest edge, by the shortest way round what stands there (Dijkstra 1959).
#include <queue>

#include "patina/core/parallel.h"
#include "runoff/routing.h"

namespace patina {
namespace {

/// The level nodes that touch one, in any part, and no further than a corner.
using LevelNeighbours = std::array<std::uint32_t, 8>;

class LevelNodes {
 public:
  explicit LevelNodes(const Catchment& catchment) : catchment_(catchment) {
    // A graph's nodes are in the order of their cubes, so these are too.
    for (std::uint32_t i = 0; i < catchment.patches.size(); ++i) {
      if (is_level(catchment.patches[i].hold.face) && !catchment.patches[i].is_buried) nodes.push_back(i);
    }
  }

  /// As places in `nodes`.
  LevelNeighbours neighbours_of(std::uint32_t place) const {
    const auto key_of = [&](std::uint32_t node) {
      const Imath::V3i& cube = catchment_.flow.nodes[node].cube;
      return std::tuple(cube.x, cube.z, cube.y);
    };
    const auto [x, z, y] = key_of(nodes[place]);
    LevelNeighbours found;
    for (int i = 0; i < 8; ++i) {
      const int around = i < 4 ? i : i + 1;
      const std::tuple key(x + around / 3 - 1, z + around % 3 - 1, y);
      found[i] = no_flow_node;
      for (auto other = std::ranges::lower_bound(nodes, key, {}, key_of); other != nodes.end() && key_of(*other) == key;
           ++other) {
        if (std::abs(offset(place, other - nodes.begin()).y) < 0.02F) found[i] = other - nodes.begin();
      }
    }
    return found;
  }

  /// In cubes.
  V3f offset(std::size_t from, std::size_t to) const {
    return (catchment_.patches[nodes[to]].centre - catchment_.patches[nodes[from]].centre) / catchment_.flow.cube_m;
  }

  std::vector<std::uint32_t> nodes;

 private:
  const Catchment& catchment_;
};

}  // namespace

void drain_level_nodes(Catchment& catchment, std::span<const WayOut> ways_out) {
  const LevelNodes level(catchment);
  std::vector<LevelNeighbours> neighbours(level.nodes.size());
  parallel_for(neighbours.size(), [&](std::uint32_t place) { neighbours[place] = level.neighbours_of(place); });
  const auto length = [&](std::size_t from, std::size_t to) { return level.offset(from, to).length() + 0.01F; };

  using Front = std::pair<float, std::uint32_t>;
  std::priority_queue<Front, std::vector<Front>, std::greater<>> front;
  std::vector<float> distances(level.nodes.size(), unlimited);
  for (std::uint32_t place = 0; place < level.nodes.size(); ++place) {
    if (ways_out[level.nodes[place]] != WayOut::stands) front.emplace(distances[place] = 0, place);
  }
  while (!front.empty()) {
    const auto [distance, place] = front.top();
    front.pop();
    if (distance > distances[place]) continue;
    for (const std::uint32_t next : neighbours[place]) {
      if (next == no_flow_node || distances[next] <= distance + length(place, next)) continue;
      front.emplace(distances[next] = distance + length(place, next), next);
    }
  }

  // It spreads as it goes, among all the neighbours that are nearer to the edge.
  parallel_for(level.nodes.size(), [&](std::size_t place) {
    if (distances[place] == 0 || distances[place] == unlimited) return;
    std::array<Outlet, 8> ways;
    for (std::size_t i = 0; i < ways.size(); ++i) {
      const std::uint32_t next = neighbours[place][i];
      if (next == no_flow_node || distances[next] >= distances[place]) continue;
      ways[i] = {level.nodes[next], square((distances[place] - distances[next]) / length(place, next)) + 1e-9F};
    }
    std::ranges::stable_sort(ways, std::greater(), &Outlet::share);
    FlowNode& node = catchment.flow.nodes[level.nodes[place]];
    float total = 0;
    for (std::size_t i = 0; i < node.outlets.size(); ++i) total += ways[i].share;
    for (std::size_t i = 0; i < node.outlets.size() && total > 0; ++i) {
      node.outlets[i] = {ways[i].node, ways[i].share / total};
    }
    node.run = 1;
  });
}

}  // namespace patina
