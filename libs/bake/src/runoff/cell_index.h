#pragma once

#include <functional>
#include <span>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

/// A lattice of cubes, numbered along Y, then Z, then X. Points must be within 2^20 cells of `centre`.
struct CellLattice {
  static constexpr int bits = 21;
  V3f centre;
  float cell_m = 1;

  std::uint64_t cell_of(const V3f& point) const {
    const auto index = [&](int axis) {
      return static_cast<std::uint64_t>(std::floor((point[axis] - centre[axis]) / cell_m) + (1 << (bits - 1)));
    };
    return index(0) << 2 * bits | index(2) << bits | index(1);
  }
  static std::uint64_t beside(std::uint64_t cell, std::int64_t x, std::int64_t y, std::int64_t z) {
    return cell + x * (std::int64_t{1} << 2 * bits) + z * (1 << bits) + y;
  }
};

/// Items grouped by their cells. Within a cell they keep their order.
struct CellIndex {
  std::vector<std::uint64_t> cells;   ///< those that have items, rising
  std::vector<std::uint32_t> starts;  ///< of each cell's items, and then their count
  std::vector<std::uint32_t> items;

  CellIndex(std::size_t count, const std::function<std::uint64_t(std::size_t item)>& cell_of);
  /// The items of all cells from `first` to `last`.
  std::span<const std::uint32_t> between(std::uint64_t first, std::uint64_t last) const;
};

}  // namespace patina
