#include "supports.h"

#include "cell_table.h"
#include "patina/core/disjoint_sets.h"

namespace patina {
namespace {

/// A piece with this share of all that it was joined to doesn't vanish. It comes down as the model slumps.
constexpr float standing_share = 0.25F;
/// So does a smaller one that reaches nearly to the ground, as a wall above its wheels does.
constexpr float low_standing_share = 0.015F;
/// Nearly, in heights of the model.
constexpr float low_height = 0.28F;

SiteGraph graph_of(std::vector<std::pair<Site, Site>> pairs, std::size_t site_count) {
  for (std::size_t i = 0, count = pairs.size(); i < count; ++i) pairs.emplace_back(pairs[i].second, pairs[i].first);
  std::ranges::sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  SiteGraph graph;
  graph.offsets.resize(site_count + 1);
  for (const auto& [from, to] : pairs) {
    ++graph.offsets[from + 1];
    graph.targets.push_back(to);
  }
  std::partial_sum(graph.offsets.begin(), graph.offsets.end(), graph.offsets.begin());
  return graph;
}

}  // namespace

Supports::Supports(const SurfaceMap& surface)
    : areas_(surface.channel("area.Y")), graph_(build_site_graph(surface)), standing_areas_(areas_.size()) {
  const SiteVectors positions = surface.vectors("position");
  DisjointSets sets(areas_.size());
  double area = 0;
  for (Site site = 0; site < areas_.size(); ++site) {
    area += areas_[site];
    for (const Site other : graph_.neighbours(site)) sets.unite(site, other);
  }

  // Shells touch where they share a cube of either of two lattices.
  const auto diagonal_m = static_cast<float>(surface.header.diagonal_m());
  const float cube_m = std::max(3 * static_cast<float>(std::sqrt(area / areas_.size())), diagonal_m / 300);
  CellTable<Site> first_sites;
  std::vector<std::pair<Site, Site>> pairs;
  for (Site site = 0; site < areas_.size(); ++site) {
    for (const std::uint32_t lattice : {0U, 1U}) {
      const V3f place = vector_at(positions, site) / cube_m + V3f(0.5F * lattice);
      const Site first = first_sites.at({cube_of(place), lattice}, site);
      if (sets.find(first) != sets.find(site)) pairs.emplace_back(first, site);
    }
  }
  for (const auto& [first, second] : pairs) sets.unite(first, second);
  contacts_ = graph_of(std::move(pairs), areas_.size());

  std::vector<double> wholes(areas_.size());
  for (Site site = 0; site < areas_.size(); ++site) wholes[sets.find(site)] += areas_[site];
  const auto height_m = static_cast<float>(surface.header.bounds_max.y - surface.header.bounds_min.y);
  const bool has_foot = stands(surface.header);
  const auto ground_m = static_cast<float>(surface.header.bounds_min.y) + std::max(height_m / 100, cube_m / 3);
  for (Site site = 0; site < areas_.size(); ++site) {
    const bool is_on_ground = has_foot && positions[1][site] < ground_m;
    const bool is_low = has_foot && positions[1][site] < ground_m + low_height * height_m;
    standing_areas_[site] = (is_on_ground ? 0
                             : is_low     ? low_standing_share
                                          : standing_share) *
                            static_cast<float>(wholes[sets.find(site)]);
  }
}

std::vector<Supports::Visit> Supports::walk_from_ground() const {
  std::vector<Visit> walk;
  std::vector<bool> are_seen(areas_.size());
  const auto reach = [&](Site site, std::uint32_t steps) {
    if (!are_seen[site]) walk.push_back({site, steps});
    are_seen[site] = true;
  };
  for (Site site = 0; site < areas_.size(); ++site) {
    if (standing_areas_[site] == 0) reach(site, 0);
  }
  Site unseen = 0;
  for (std::size_t next = 0; next < areas_.size(); ++next) {
    while (next == walk.size()) reach(unseen++, 0);
    for_each_neighbour(walk[next].site, [&](Site other) { reach(other, walk[next].steps + 1); });
  }
  return walk;
}

// Sites join their pieces from the strongest down, as in Kruskal's algorithm. The one with which a piece first stands
// is the weakest link of all that are in it.
std::vector<float> Supports::weakest_links(std::span<const float> strengths, float lowest, float highest) const {
  // Within a grade they stay in the order of memory.
  constexpr int grade_count = 256;
  const float step = (highest - lowest) / grade_count;
  std::vector<std::vector<Site>> grades(grade_count);
  for (Site site = 0; site < strengths.size(); ++site) {
    const float grade = std::max((highest - strengths[site]) / step, 0.0F);
    if (grade < grade_count) grades[static_cast<int>(grade)].push_back(site);
  }

  enum class Status : std::uint8_t { absent, loose, standing };
  std::vector<Status> statuses(strengths.size());
  std::vector<float> links(strengths.size(), lowest);
  std::vector<double> areas(strengths.size());
  std::vector<float> needed(strengths.size());  // of area, for each loose piece to stand
  std::vector<Site> rings(strengths.size());    // each loose piece's sites, in a circle
  DisjointSets pieces(strengths.size());
  const auto join = [&](Site site, float strength) {
    rings[site] = site;
    double area = areas_[site];
    float need = standing_areas_[site];
    bool stands = false;
    for_each_neighbour(site, [&](Site other) {
      stands = stands || statuses[other] == Status::standing;
      if (statuses[other] != Status::loose || pieces.find(other) == pieces.find(site)) return;
      area += areas[pieces.find(other)];
      need = std::min(need, needed[pieces.find(other)]);
      std::swap(rings[site], rings[other]);
      pieces.unite(site, other);
    });
    statuses[site] = Status::loose;
    areas[pieces.find(site)] = area;
    needed[pieces.find(site)] = need;
    if (!stands && area < need) return;
    for (Site member = site; statuses[member] == Status::loose; member = rings[member]) {
      statuses[member] = Status::standing;
      links[member] = strength;
    }
  };
  for (int grade = 0; grade < grade_count; ++grade) {
    for (const Site site : grades[grade]) join(site, highest - step * static_cast<float>(grade));
  }
  return links;
}

}  // namespace patina
