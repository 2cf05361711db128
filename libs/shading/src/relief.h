#pragma once

#include <span>
#include <vector>

#include "patina/maps/surface_map.h"

namespace patina {

/// Turns heights, grain and an asset's normal texture into offsets of the normal, in model space.
class Relief {
 public:
  /// `own_normals` are in the tangent space of the source's UVs, and may be empty.
  Relief(const SurfaceMap& surface, const std::vector<V3f>& own_normals);

  /// `height_um` has all sites' heights; `bump` is the slope of this site's grain.
  V3f tilt(std::size_t site, std::span<const float> height_um, const V3f& bump) const;

 private:
  /// A site's two neighbours along a row or a column of the image. At a chart's border it stands in for the missing
  /// one.
  struct Reach {
    Site from;
    Site to;
  };

  V3f position(Site site) const { return {positions_[0][site], positions_[1][site], positions_[2][site]}; }
  V3f normal(std::size_t site) const { return {normals_[0][site], normals_[1][site], normals_[2][site]}; }
  /// Along its row and its column.
  std::array<Reach, 2> reaches_of(std::size_t site) const;
  /// Along the surface, of a value that changes by these steps over the two reaches.
  V3f gradient(std::size_t site, const std::array<Reach, 2>& reaches, const V2f& steps) const;
  V3f own_tilt(std::size_t site, std::span<const float> u, std::span<const float> v, const V3f& own_normal) const;

  std::array<std::span<const float>, 3> positions_;
  std::array<std::span<const float>, 3> normals_;
  std::span<const std::uint8_t> joins_;
  float metres_per_um_;  ///< as a height is drawn
  std::vector<Reach> columns_;
  std::vector<V3f> own_tilts_;
};

}  // namespace patina
