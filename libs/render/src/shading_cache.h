#pragma once

#include "film_grid.h"

namespace patina {

/// The model's surface in one frame: an entry for each group of sites, which serves bounced light, and then one for
/// each patch that the camera sees. They are held in fixed point, since paths wait mostly on memory.
class ShadingCache {
 public:
  /// An `Appearance`'s numbers, then the tilt of the normal, and last how bare the asset is.
  static constexpr std::size_t tilt_field = sizeof(Appearance) / sizeof(float);
  using Fields = std::array<std::int16_t, tilt_field + 4>;
  /// The stored value of 1. It leaves room for colours a little out of gamut, and for steep tilts.
  static constexpr float fixed_one = 16'384;

  /// How a point looks, and its normal: with its relief, and bent so that the viewer is above it.
  struct Spot {
    Appearance appearance;
    V3f normal;
  };

  /// Each of the grids lies behind the last, and is shaded only where that may show it. They must outlive it.
  ShadingCache(const WornShape& shape, const SiteGroups& groups, std::span<const FilmGrid> grids);

  /// Gives a point that the camera sees the entry of its patch.
  void sharpen(MeshPoint& point) const {
    float least = unlimited;
    for (std::size_t i = 0; i < grids_.size(); ++i) {
      const std::uint32_t patch = grids_[i].find(point);
      if (patch == FilmGrid::none) continue;
      const float distance2 = (grids_[i].position(patch) - point.position).length2();
      if (distance2 < least) point.entry = first_patches_[i] + patch;
      least = std::min(least, distance2);
    }
  }

  /// Starts to fetch what `at` will need.
  void prefetch(const MeshPoint& point) const {
    if (!point.has_entry()) return;
    __builtin_prefetch(&entries[point.entry].front());
    __builtin_prefetch(&entries[point.entry].back());
  }
  Spot at(const TracedMesh& model, const MeshPoint& point, const V3f& to_viewer) const;
  /// The share of a point that no layer covers.
  float bare(const MeshPoint& point) const { return point.has_entry() ? entries[point.entry].back() / fixed_one : 1; }

  std::vector<Fields> entries;
  std::vector<Palette> palettes;  ///< one a part

 private:
  /// By cell, `shown` says which patches to shade, and `open` gets those that may have a hole in them.
  void shade_rows(const WornShape& shape, std::size_t layer, std::span<const char> shown, std::span<char> open, int top,
                  int bottom);

  std::span<const FilmGrid> grids_;
  std::vector<std::uint32_t> first_patches_;  ///< by grid
};

}  // namespace patina
