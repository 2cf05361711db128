#pragma once

#include "patina/shading/relief.h"
#include "shot.h"

namespace patina {

/// The patches of surface that the camera sees through a grid on its film. They are shaded once, at their own
/// footprints, and each path that starts on one takes its look (after Cook, Carpenter and Catmull 1987).
class FilmGrid {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  /// With `density` points along a pixel's side, and what lies behind the first `peeled` surfaces.
  FilmGrid(const Shot& shot, float density, int peeled = 0);

  int width() const { return width_; }
  int height() const { return height_; }
  /// Row by row.
  std::span<const SurfacePatch> patches() const { return patches_; }
  /// The number of the first patch in or after a row.
  std::size_t first_of_row(int y) const { return row_starts_[y]; }
  std::uint32_t patch_at(int x, int y) const { return cells_[static_cast<std::size_t>(y) * width_ + x]; }

  /// Whether the camera sees the patch from behind.
  bool is_back(std::uint32_t patch) const { return are_backs_[patch]; }
  /// The entry of its group of sites.
  Site coarse_entry(std::uint32_t patch) const { return coarse_entries_[patch]; }
  /// All but the height.
  ReliefPoint relief_point(std::uint32_t patch) const;

  /// Where the camera saw it.
  const V3f& position(std::uint32_t patch) const { return positions_[patch]; }
  /// The patch that shows a point, if one does.
  std::uint32_t find(const MeshPoint& point) const;

 private:
  const Mesh& mesh_;
  Camera camera_;
  int width_;
  int height_;
  std::vector<std::uint32_t> cells_;
  std::vector<std::size_t> row_starts_;
  std::vector<SurfacePatch> patches_;
  std::vector<V3f> positions_;  ///< where the camera saw them
  std::vector<bool> are_backs_;
  std::vector<Site> coarse_entries_;
};

}  // namespace patina
