#include "cell_index.h"

#include <tbb/parallel_sort.h>

#include "patina/core/parallel.h"

namespace patina {

CellIndex::CellIndex(const CellLattice& lattice, std::size_t count,
                     const std::function<V3f(std::size_t item)>& position)
    : items(count) {
  struct Entry {
    std::uint64_t cell;
    std::uint32_t item;
    bool operator<(const Entry& other) const { return cell != other.cell ? cell < other.cell : item < other.item; }
  };
  const auto sorted = std::make_unique_for_overwrite<Entry[]>(count);
  parallel_for(count, [&](std::size_t i) {
    sorted[i] = {lattice.cell_of(position(i)), static_cast<std::uint32_t>(i)};
  });
  tbb::parallel_sort(sorted.get(), sorted.get() + count);
  for (std::uint32_t i = 0; i < count; ++i) {
    items[i] = sorted[i].item;
    if (i > 0 && sorted[i].cell == sorted[i - 1].cell) continue;
    cells.push_back(sorted[i].cell);
    starts.push_back(i);
  }
  starts.push_back(count);
}

std::array<CellIndex::Range, 9> CellIndex::around(std::uint64_t cell) const {
  constexpr std::int64_t next_z = std::int64_t{1} << CellLattice::bits;
  constexpr std::int64_t next_x = next_z << CellLattice::bits;
  std::array<Range, 9> columns;
  auto end = cells.begin();
  for (int i = 0; i < 9; ++i) {
    const std::uint64_t middle = cell + (i / 3 - 1) * next_x + (i % 3 - 1) * next_z;
    // The next column along Z is seldom far on.
    const auto near = end + std::min<std::ptrdiff_t>(64, cells.end() - end);
    const auto begin = std::lower_bound(end, near != cells.end() && *near >= middle ? near : cells.end(), middle - 1);
    end = std::find_if(begin, cells.end(), [&](std::uint64_t other) { return other > middle + 1; });
    columns[i] = {static_cast<std::size_t>(begin - cells.begin()), static_cast<std::size_t>(end - cells.begin())};
  }
  return columns;
}

}  // namespace patina
