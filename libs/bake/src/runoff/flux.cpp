#include "runoff/flux.h"

#include <map>

#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "runoff/cell_index.h"
#include "runoff/mark_batch.h"

namespace patina {

Flux gather_flux(const Baking& baking, std::span<const TrailMark> marks, float streak_width_m) {
  const std::size_t count = baking.site_count();
  // A streak that is narrower than a texel would break into dots.
  const auto texel_m = static_cast<float>(std::sqrt(ageing_area(baking.mesh) / static_cast<double>(count)));
  const float width_m = std::max(streak_width_m, 1.2F * texel_m);
  const float length_m = std::max(mark_length * streak_width_m, width_m);

  const SurfaceHeader& header = baking.map.header;
  const CellLattice lattice{V3f((header.bounds_min + header.bounds_max) / 2), length_m};
  const CellIndex sites(count, [&](std::size_t site) { return lattice.cell_of(baking.position(site)); });
  const CellIndex trail(marks.size(), [&](std::size_t mark) { return lattice.cell_of(marks[mark].position); });

  Flux flux{std::vector<float>(count), std::vector<float>(count, -1), std::vector<float>(count)};
  const auto gather_cell = [&](std::size_t c) {
    const std::span cell_sites(&sites.items[sites.starts[c]], sites.starts[c + 1] - sites.starts[c]);
    Imath::Box3f bounds;
    for (const Site site : cell_sites) bounds.extendBy(baking.position(site));

    std::map<std::uint16_t, MarkBatch> by_source;
    for (int column = 0; column < 9; ++column) {
      const std::uint64_t middle = CellLattice::beside(sites.cells[c], column / 3 - 1, 0, column % 3 - 1);
      for (const std::uint32_t m : trail.between(middle - 1, middle + 1)) {
        const TrailMark& mark = marks[m];
        by_source[mark.source].add(mark, length_m, std::max(width_m, mark.breadth * streak_width_m));
      }
    }

    for (const Site site : cell_sites) {
      float foreign = 0;
      for (const auto& [source, batch] : by_source) {
        const float water = batch.flux_at(baking.position(site), baking.normal(site));
        flux.catchment_m[site] += water;
        if (source == no_part || source == baking.map.parts[site] || water <= foreign) continue;
        foreign = water;
        flux.source_part[site] = source;
      }
      if (foreign > 0) flux.source_share[site] = foreign / flux.catchment_m[site];
    }
  };
  parallel_for(sites.cells.size(), gather_cell, 64);
  return flux;
}

}  // namespace patina
