#include "runoff/cell_index.h"

#include <tbb/parallel_sort.h>

#include "patina/core/parallel.h"

namespace patina {

CellIndex::CellIndex(std::size_t count, const std::function<std::uint64_t(std::size_t item)>& cell_of) : items(count) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> sorted(count);
  parallel_for(count, [&](std::size_t item) { sorted[item] = {cell_of(item), item}; });
  tbb::parallel_sort(sorted);
  for (std::uint32_t i = 0; i < count; ++i) {
    items[i] = sorted[i].second;
    if (i > 0 && sorted[i].first == sorted[i - 1].first) continue;
    cells.push_back(sorted[i].first);
    starts.push_back(i);
  }
  starts.push_back(count);
}

std::span<const std::uint32_t> CellIndex::between(std::uint64_t first, std::uint64_t last) const {
  const auto begin = std::ranges::lower_bound(cells, first);
  const auto end = std::find_if(begin, cells.end(), [&](std::uint64_t cell) { return cell > last; });
  return {items.data() + starts[begin - cells.begin()], items.data() + starts[end - cells.begin()]};
}

}  // namespace patina
