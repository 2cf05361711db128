#pragma once

#include "region.h"

namespace patina {

/// The sites that a step works on: a region's texels, or cells of them. The cells are those of a solid pattern, so they
/// are the same at any resolution and on any unwrap. A cell is connected, in one part, and on one side of a sheet.
class StepCells {
 public:
  /// The cells are texels unless `size_m` is larger than one. The region must outlive them.
  StepCells(Region& region, float size_m, std::uint32_t key);

  std::size_t size() const { return keys_.size(); }
  bool are_texels() const { return cells_.empty(); }
  std::size_t of_site(std::size_t site) const { return are_texels() ? site : cells_[site]; }
  /// Each cell's random bits.
  std::span<const std::uint32_t> keys() const { return keys_; }
  const SiteGraph& graph() const { return are_texels() ? region_.graph() : graph_; }

  /// For each cell, the mean by area of values that are given for each site.
  template <class Values>
  std::vector<float> means(const Values& values) const {
    std::vector<float> result(size());
    if (are_texels()) {
      for (std::size_t site = 0; site < size(); ++site) result[site] = values[site];
      return result;
    }
    const std::span<const float> areas = region_.channel("area.Y");
    std::vector<Imath::V2d> sums(size(), Imath::V2d(0));
    for (std::size_t site = 0; site < cells_.size(); ++site)
      sums[cells_[site]] += Imath::V2d(values[site], 1) * std::max<double>(areas[site], 1e-30);
    for (std::size_t cell = 0; cell < size(); ++cell) result[cell] = static_cast<float>(sums[cell].x / sums[cell].y);
    return result;
  }

 private:
  void join_cells(const std::vector<std::uint32_t>& pattern);
  void link_cells();

  Region& region_;
  std::vector<Site> cells_;
  std::vector<std::uint32_t> keys_;
  SiteGraph graph_;
};

}  // namespace patina
