#pragma once

#include <mutex>

#include "cell_table.h"
#include "patina/maps/surface_map.h"

namespace patina {

/// A model's parts without their detail below any width. Round each point a sphere is fitted to the sites near it, so
/// planes and balls stay as they are, while edges round and carving goes (Guennebaud and Gross 2007). It is a function
/// of position, and so has no seams and opens no cracks.
class SmoothedSurface {
 public:
  struct Fit {
    float height_m = 0;  ///< of the point, above the smoothed surface
    V3f normal{0};       ///< unit, but shorter where the two faces of something thin cancel
  };

  /// The surface map must outlive it.
  explicit SmoothedSurface(const SurfaceMap& surface);

  /// The least width that it knows. A width is the deviation of the weights.
  float finest_m() const { return deviation_in_cubes * finest_cube_m_; }

  /// Makes what `fit` needs for widths up to this. It may be called from any thread.
  void prepare(float widest_m) const;
  /// `width_m` is at least the finest.
  Fit fit(std::uint32_t part, const V3f& point, float width_m) const;

 private:
  /// Of a quadratic spline and a linear one together.
  static constexpr float deviation_in_cubes = 0.645F;
  static constexpr int level_count = 7;

  /// Sums by area over some sites, about some origin, in cubes.
  struct Moments {
    float area = 0;
    V3f position{0};
    V3f normal{0};
    float position_dot_normal = 0;
    float position_squared = 0;

    /// `offset` is from this one's origin to the other's.
    void add(const Moments& other, const V3f& offset, float weight);
  };

  float level_of(float width_m) const;
  CellTable<Moments> make_level(int level) const;
  Fit fit_on(int level, std::uint32_t part, const V3f& point) const;

  const SurfaceMap& surface_;
  float finest_cube_m_;
  mutable std::array<std::once_flag, level_count> are_made_;
  /// Each has cubes twice as large as the last, and moments about their least corners.
  mutable std::array<CellTable<Moments>, level_count> levels_;
};

}  // namespace patina
