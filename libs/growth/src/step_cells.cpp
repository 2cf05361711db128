#include "step_cells.h"

#include "patina/core/disjoint_sets.h"
#include "patina/core/parallel.h"
#include "patina/core/random.h"
#include "patina/patterns/noise.h"

namespace patina {
namespace {

/// For each site, the random bits of the solid cell that it lies in.
std::vector<std::uint32_t> solid_cells(Region& region, const SolidPattern& pattern) {
  const auto positions = region.vectors("position");
  std::vector<std::uint32_t> keys(region.size());
  parallel_blocks(region.size(), block_size, [&](std::size_t begin, std::size_t end) {
    std::array<std::array<float, block_size>, 3> points{};
    for (int axis = 0; axis < 3; ++axis) std::copy_n(&positions[axis][begin], end - begin, points[axis].begin());
    CellBlock cells;
    cellular_noise(pattern, 0.7F, {points[0].data(), points[1].data(), points[2].data()}, cells);
    std::copy_n(cells.keys.begin(), end - begin, &keys[begin]);
  });
  return keys;
}

}  // namespace

StepCells::StepCells(Region& region, float size_m, std::uint32_t key) : region_(region) {
  if (size_m > 0 && size_m > region.texel_m()) {
    join_cells(solid_cells(region, {.key = key, .size_m = size_m}));
    link_cells();
    return;
  }
  keys_.resize(region.size());
  parallel_for(size(), [&](std::size_t site) { keys_[site] = random_bits(key, region.surface_site(site)); });
}

void StepCells::join_cells(const std::vector<std::uint32_t>& pattern) {
  // A sheet's two sides meet at its rim, where the normal turns sharply.
  constexpr float least_cosine = 0.3F;
  const auto normals = region_.vectors("normal");
  const SiteGraph& texels = region_.graph();
  DisjointSets sets(region_.size());
  for (Site site = 0; site < region_.size(); ++site) {
    for (const Site other : texels.neighbours(site)) {
      if (other > site || pattern[other] != pattern[site] || region_.part(other) != region_.part(site)) continue;
      if (vector_at(normals, site).dot(vector_at(normals, other)) < least_cosine) continue;
      sets.unite(site, other);
    }
  }

  std::vector<Site> roots;
  cells_.resize(region_.size());
  for (Site site = 0; site < region_.size(); ++site) {
    const Site root = sets.find(site);
    cells_[site] = root == site ? static_cast<Site>(roots.size()) : cells_[root];
    if (root == site) roots.push_back(site);
  }

  // Opposite sides differ in the sign of their normal along any direction, which then gives each its own numbers.
  keys_.resize(roots.size());
  const std::array mean_normals{means(normals[0]), means(normals[1]), means(normals[2])};
  for (std::size_t cell = 0; cell < roots.size(); ++cell) {
    const std::uint32_t key = pattern[roots[cell]];
    float along = 0;
    for (int axis = 0; axis < 3; ++axis) along += mean_normals[axis][cell] * (random_unit(key, axis) - 0.5F);
    keys_[cell] = random_bits(key, region_.part(roots[cell]), along > 0);
  }
}

void StepCells::link_cells() {
  const SiteGraph& texels = region_.graph();
  std::vector<std::vector<Site>> touching(size());
  for (Site site = 0; site < cells_.size(); ++site) {
    std::vector<Site>& list = touching[cells_[site]];
    for (const Site other : texels.neighbours(site)) {
      const Site cell = cells_[other];
      if (cell != cells_[site] && std::find(list.begin(), list.end(), cell) == list.end()) list.push_back(cell);
    }
  }
  for (std::vector<Site>& list : touching) {
    // In the order of their keys, which unlike their numbers don't depend on the map.
    std::sort(list.begin(), list.end(),
              [&](Site a, Site b) { return std::pair(keys_[a], a) < std::pair(keys_[b], b); });
    graph_.targets.insert(graph_.targets.end(), list.begin(), list.end());
    graph_.offsets.push_back(graph_.targets.size());
  }
}

}  // namespace patina
