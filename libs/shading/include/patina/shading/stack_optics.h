#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "patina/patterns/microstructure.h"
#include "patina/shading/appearance.h"

namespace patina {

class LayerOptics;

/// A layer at some points: `thick_um` on a share of each, and `thin_um` on the rest. Neither is negative.
struct LayerPoints {
  Lanes thick_um;
  Lanes thin_um{};
  Lanes share = 1;
  MicroDetail detail{};
  Lanes mask{};  ///< how far it covers what is beneath it
};

/// Points of one stack that are shaded together. None affects another.
struct StackPoints {
  std::vector<LayerPoints> layers;
  Lanes polish;                                   ///< from 0 to 1
  std::array<MetallicRoughness, lane_count> own;  ///< the asset's look, if the stack keeps it
  MicroDetail base{};
  Lanes shows_base = 1;  ///< 0 where the layers hide it
  Lanes shadow = 1;      ///< a factor of the colour, as in a joint
};

/// A base and its layers, made ready to shade many points. Light is followed band by band from the base upward: a
/// metal's Fresnel reflectance, coherent films, then Kubelka-Munk layers.
class StackOptics {
 public:
  /// `layers` go from the base upward. With `keeps_look` they lie on each point's own material, and the base, which may
  /// then be null, decides only how films tint it. With a `look_layer`, it is that layer which has the look.
  StackOptics(const Material* base, bool keeps_look, const std::vector<const Material*>& layers,
              std::optional<std::size_t> look_layer = {});
  ~StackOptics();
  StackOptics(StackOptics&&) noexcept;

  const Palette& palette() const { return palette_; }
  bool keeps_look() const { return !base_ || look_layer_; }
  std::optional<std::size_t> look_layer() const { return look_layer_; }

  const LayerOptics& layer(std::size_t index) const;

  /// With `fits_masks`, each layer's mask becomes the blend of its own colour over the one beneath that is nearest to
  /// the truth.
  std::array<Shade, lane_count> shade(StackPoints& points, bool fits_masks = false) const;

 private:
  Palette palette_;
  std::unique_ptr<LayerOptics> base_;  ///< null if it has the own material
  std::optional<std::size_t> look_layer_;
  std::vector<LayerOptics> layers_;
};

}  // namespace patina
