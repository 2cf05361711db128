// Depinning on the surface's own lattice, as in Dorsey and Hanrahan, "Modeling and Rendering of Metallic Patinas",
// 1996.
#include <queue>

#include "operator.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"

namespace patina {
namespace {

using Arrival = std::pair<float, Site>;

/// Each node's distance from the nearest of `posted`. Blocks of nodes run Dijkstra's search side by side, and post what
/// crosses their borders to the next round. The shortest ways don't depend on the order in which they are found.
template <class StepLength>
std::vector<float> shortest_ways(const SiteGraph& graph, std::size_t count, std::vector<Arrival> posted,
                                 const StepLength& step_length) {
  constexpr std::size_t block = 1 << 15;
  std::vector<float> distances(count, INFINITY);
  std::vector<std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>>> fronts(count / block + 1);
  const auto reach = [&](float distance, Site node) {
    if (distance < distances[node]) fronts[node / block].emplace(distances[node] = distance, node);
  };
  while (!posted.empty()) {
    for (const auto& [distance, node] : posted) reach(distance, node);
    std::vector<std::vector<Arrival>> leaving(fronts.size());
    const auto search = [&](std::size_t i) {
      while (!fronts[i].empty()) {
        const auto [distance, node] = fronts[i].top();
        fronts[i].pop();
        if (distance > distances[node]) continue;
        for (const Site next : graph.neighbours(node)) {
          if (next / block != i) {
            leaving[i].emplace_back(distance + step_length(node, next), next);
          } else if (distances[next] > distance) {
            reach(distance + step_length(node, next), next);
          }
        }
      }
    };
    parallel_for(fronts.size(), search, 1);
    posted.clear();
    for (const std::vector<Arrival>& some : leaving) posted.insert(posted.end(), some.begin(), some.end());
  }
  return distances;
}

struct Spread : Operator {
  LayerChoice choice;
  Thickness thickness;
  PatternLength reach = PatternLength::percent(3);
  PatternLength edge = PatternLength::percent(0.5);
  Formula seeds{"0.005"};
  Formula blocked{"0.3"};
  LayerId layer = 0;
  float reach_m = 0;
  float edge_m = 0;
  std::vector<float> arrivals_m;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("thickness", thickness, "how thick a patch is").required().range(0, max_thickness_um);
    p.add("reach", reach, "how far the patches travel from their seeds").range(0, 1e6);
    p.add("edge", edge, "the width of the border over which a patch thickens").range(1e-9, 1e6);
    p.add("seeds", seeds, "the share of sites at which a patch starts");
    p.add("blocked", blocked, "the share of sites that no patch enters; past about 0.45, patches stop of themselves");
  }

  void plan(Planner& planner) override {
    layer = planner.on_top(choice);
    reach_m = planner.metres(reach);
    edge_m = planner.metres(edge);
    planner.reads({"position.X", "position.Y", "position.Z"});
  }

  /// How far each cell is from a seed, by the shortest way through open cells.
  static std::vector<float> find_arrivals(const Pass& pass, const StepCells& cells) {
    const std::vector<float> seed_shares = cells.means(pass.field("seeds"));
    const std::vector<float> blocked_shares = cells.means(pass.field("blocked"));
    const auto positions = pass.region.vectors("position");
    const std::array centres{cells.means(positions[0]), cells.means(positions[1]), cells.means(positions[2])};
    const auto centre = [&](Site cell) { return V3f(centres[0][cell], centres[1][cell], centres[2][cell]); };
    const auto chance = [&](Site cell, int use) { return random_unit(cells.keys()[cell], use); };
    const auto is_open = [&](Site cell) { return chance(cell, 0) >= blocked_shares[cell]; };

    std::vector<Arrival> seeded;
    for (Site cell = 0; cell < cells.size(); ++cell) {
      if (chance(cell, 1) < seed_shares[cell] && is_open(cell)) seeded.emplace_back(0, cell);
    }
    return shortest_ways(cells.graph(), cells.size(), std::move(seeded), [&](Site from, Site to) {
      // Some cells are slower to cross than others, which roughens the front and hides the lattice.
      return is_open(to) ? (centre(to) - centre(from)).length() * (0.2F + 2 * chance(to, 2)) : INFINITY;
    });
  }

  void apply(const Pass& pass) override {
    const StepCells& cells = pass.cells();
    if (arrivals_m.empty() || pass.fields_vary) arrivals_m = find_arrivals(pass, cells);
    pass.for_each_site([&](std::size_t site, float where) {
      const auto cover = [&](float progress) {
        return saturate((reach_m * progress - arrivals_m[cells.of_site(site)]) / edge_m);
      };
      const float gained = cover(pass.stride.to) - cover(pass.stride.from);
      pass.strata.add(layer, site, static_cast<float>(thickness.micrometres) * where * gained);
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_spread() {
  return std::make_unique<Spread>();
}

}  // namespace patina
