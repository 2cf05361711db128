#pragma once

#include <memory>
#include <span>
#include <vector>

#include "patina/optics/lanes.h"
#include "patina/shading/appearance.h"

namespace patina {

class Stratum;

/// Points of one stack that are shaded together. None affects another.
struct StackPoints {
  std::vector<Lanes> thickness_um;  ///< for each layer; finite and not negative
  Lanes polish;                     ///< from 0 to 1
  Lanes blotch;  ///< a noise from -2 to 2 with a deviation near 1, which the materials' mottle scales
  std::array<MetallicRoughness, lane_count> own;  ///< the asset's look, if the stack keeps it

  /// Of all layers together.
  Lanes height_um() const;
};

/// A base and its layers, made ready to shade many points. Light is followed band by band from the base upward: a
/// metal's Fresnel reflectance, coherent films, then Kubelka-Munk layers.
class StackOptics {
 public:
  /// `layers` go from the base upward. With `keeps_look` they lie on each point's own look, and the base, which may
  /// then be null, decides only how films tint it.
  StackOptics(const Material* base, bool keeps_look, const std::vector<const Material*>& layers);
  ~StackOptics();
  StackOptics(StackOptics&&) noexcept;

  const Palette& palette() const { return palette_; }
  bool keeps_look() const { return !base_; }

  std::array<Shade, lane_count> shade(const StackPoints& points) const;
  /// One point, which takes as long as many.
  Shade shade(std::span<const float> thickness_um, float polish = 0, const MetallicRoughness& own = {}) const;

  /// The typical slope of the bumps at each point.
  Lanes grain(const StackPoints& points) const;

 private:
  Palette palette_;
  std::unique_ptr<Stratum> base_;  ///< null with `keeps_look`
  std::vector<Stratum> layers_;
};

}  // namespace patina
