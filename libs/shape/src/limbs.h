#pragma once

#include "patina/maps/surface_map.h"
#include "supports.h"

namespace patina {

/// Where a limb has snapped off.
struct Stump {
  V3f centre;
  V3f axis;  ///< unit, and outward
};

/// A model's slender free ends, such as tails, horns and fingers, as chains of rings. They hold at any age.
class Limbs {
 public:
  /// The surface map must outlive it.
  Limbs(const SurfaceMap& surface, const Supports& supports);

  std::uint32_t ring_of(Site site) const { return site_rings_[site]; }
  /// By ring, the stump that is left of it, if it has gone. It is empty if none has.
  std::vector<std::optional<Stump>> stumps(const std::function<float(Site)>& loss_m) const;

 private:
  static constexpr std::uint32_t no_ring = ~0U;

  struct Ring {
    Site site;  ///< any of its own
    double area = 0;
    V3d centre{0};
    double radius_m = 0;
    double carried_area = 0;  ///< its own, and that of all beyond it
    std::uint32_t inner = no_ring;
    bool can_snap = false;
  };

  void measure_rings(double band_m);

  const SurfaceMap& surface_;
  std::vector<Ring> rings_;  ///< each before its inner one
  std::vector<std::uint32_t> site_rings_;
};

}  // namespace patina
