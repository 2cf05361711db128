#pragma once

#include <memory>
#include <span>
#include <vector>

#include "patina/shading/appearance.h"

namespace patina {

/// One point of a stack, as it looks.
struct Shade {
  Appearance appearance;
  Finish finish;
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

  /// One thickness a layer. `polish` goes from 0 to 1. `own` is used only with `keeps_look`.
  Shade shade(std::span<const float> thickness_um, float polish = 0, const MetallicRoughness& own = {}) const;

  /// The typical slope of the bumps there.
  float grain(std::span<const float> thickness_um, float polish) const;

 private:
  struct Stratum;
  struct Fold;

  Fold start(float polish, const MetallicRoughness& own) const;

  Palette palette_;
  std::unique_ptr<Stratum> base_;  ///< null with `keeps_look`
  std::vector<Stratum> layers_;
};

}  // namespace patina
