#include "runoff/flux.h"

#include "cell_index.h"
#include "patina/core/parallel.h"
#include "patina/mesh/measures.h"
#include "runoff/strokes.h"

namespace patina {
namespace {

/// What can paint the sites of one cell.
struct NearStrokes {
  std::vector<std::uint32_t> blocks;
  std::vector<std::uint16_t> sources;  ///< never empty

  void find(const Strokes& strokes, const CellIndex& index, std::uint64_t cell, bool has_parts) {
    blocks.clear();
    sources.clear();
    for (const CellIndex::Range& column : index.around(cell)) {
      const std::uint32_t begin = index.starts[column.begin];
      const std::uint32_t end = index.starts[column.end];
      // Two columns may share a block. Its other strokes are out of reach, and add nothing.
      for (std::uint32_t block = begin / Strokes::lanes; begin < end && block * Strokes::lanes < end; ++block) {
        if (blocks.empty() || block > blocks.back()) blocks.push_back(block);
      }
      for (std::uint32_t i = begin; has_parts && i < end; ++i) {
        const std::uint16_t source = strokes.source_of(i);
        if (source != no_part && std::ranges::find(sources, source) == sources.end()) sources.push_back(source);
      }
    }
    if (sources.empty()) sources.push_back(no_part);
  }
};

}  // namespace

Flux gather_flux(const Baking& baking, std::vector<Trail> trails, float streak_width_m) {
  std::vector<const TrailMark*> marks;
  for (const Trail& trail : trails) {
    for (const TrailMark& mark : trail) marks.push_back(&mark);
  }
  // A streak that is narrower than a texel would break into dots.
  const std::size_t count = baking.site_count();
  const auto texel_m = static_cast<float>(std::sqrt(ageing_area(baking.mesh) / static_cast<double>(count)));
  Strokes strokes(marks.size(), streak_width_m, 1.1F * texel_m);
  const CellLattice lattice{baking.centre(), strokes.reach_m()};
  const CellIndex index(lattice, marks.size(), [&](std::size_t mark) { return marks[mark]->middle; });
  parallel_for(marks.size(), [&](std::size_t i) { strokes.set(i, *marks[index.items[i]]); });
  trails.clear();

  const CellIndex sites(lattice, count, [&](std::size_t site) { return baking.position(site); });
  Flux flux{std::vector<float>(count), std::vector<float>(count, -1), std::vector<float>(count)};
  parallel_blocks(sites.cells.size(), 64, [&](std::size_t begin, std::size_t end) {
    NearStrokes near;
    for (std::size_t c = begin; c < end; ++c) {
      near.find(strokes, index, sites.cells[c], baking.mesh.parts.size() > 1);
      for (const Site site : sites.items_of(c)) {
        for (const std::uint16_t source : near.sources) {
          const Strokes::Sum sum = strokes.flux_at(near.blocks, baking.position(site), baking.normal(site), source);
          flux.catchment_m[site] = sum.all;
          if (source == no_part || source == baking.map.parts[site]) continue;
          if (sum.from_source <= flux.source_share[site] * sum.all) continue;
          flux.source_part[site] = source;
          flux.source_share[site] = sum.from_source / sum.all;
        }
      }
    }
  });
  return flux;
}

}  // namespace patina
