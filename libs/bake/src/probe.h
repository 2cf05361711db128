#pragma once

#include "baking.h"

namespace patina {

enum class ProbeFeels { model, occluders_too };

/// A ball that is rested on sites, with its centre one radius along the normal. Its queries may run on any thread.
class Probe {
 public:
  Probe(Baking& baking, float radius_m, ProbeFeels feels);

  float radius_m() const { return radius_m_; }
  /// How far the centre is from the surface, in radii: 1 if the ball fits, and 0 if it is through a wall.
  float room(Site site) const { return is_walled_[site] != 0 ? 0 : distance(site, baking_.normal(site)); }
  /// How far from the surface a point is that lies at an offset from a site. Both are in radii.
  float distance(Site site, const V3f& offset) const;
  /// For each site, whether it is behind another surface, as where parts run through one another.
  std::span<const std::uint8_t> buried() const { return is_buried_; }

 private:
  const Baking& baking_;
  const MeshTracer& tracer_;
  float radius_m_;
  std::function<bool(std::uint32_t triangle)> feels_;
  std::vector<std::uint8_t> is_walled_;
  std::vector<std::uint8_t> is_buried_;
};

}  // namespace patina
