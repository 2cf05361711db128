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

  /// The grid must outlive it.
  ShadingCache(const WornShape& shape, const SiteGroups& groups, const FilmGrid& grid);

  /// A point that the camera sees, with the entry of its patch.
  MeshPoint seen_at(const TracedMesh& model, const Hit& hit, const V3f& direction) const {
    MeshPoint point = model.place_of(hit, direction);
    const std::uint32_t patch = grid_.find(point);
    point.entry = patch != FilmGrid::none ? first_patch_ + patch : model.group_at(point);
    return point;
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
  void shade_rows(const WornShape& shape, int top, int bottom);

  const FilmGrid& grid_;
  std::uint32_t first_patch_;
};

}  // namespace patina
