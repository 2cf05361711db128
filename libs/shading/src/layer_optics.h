#pragma once

#include "film_table.h"
#include "patina/shading/stack_optics.h"

namespace patina {

/// A stack up to some layer, at several points. It starts black.
struct PartialStack {
  Reflectance reflectance{{}, {}, {}, false};
  Lanes grazing;  ///< the mirror's reflectance edge-on
  Lanes mirror_roughness;
  Lanes sheen;
  Lanes sheen_roughness;
  Lanes translucent;
  std::array<Lanes, palette_size> lobes{Lanes(1)};
  std::array<Lanes, 3> tint{1.0F, 1.0F, 1.0F};  ///< by the microstructure of the materials that show
  Lanes film_nm;
  Lanes film_share;
};

/// Moves `stack` a share of the way to `other`.
void blend_stacks(PartialStack& stack, const PartialStack& other, const Lanes& share);

/// A material in a stack, with what can be worked out before any thickness is known.
class LayerOptics {
 public:
  /// `metal` is what lies beneath, on which it may form a film; or null.
  LayerOptics(const Material& material, const Palette& palette, const RefractiveIndex* metal);

  /// It as a base.
  void lay_bare(PartialStack& stack, const MicroDetail& detail, const Lanes& polish) const;
  void lay(PartialStack& stack, const LayerPoints& layer, const Lanes& polish) const;
  /// Lays a coat that hides its ground as this material does, but has another look.
  void lay_as(PartialStack& look, PartialStack& stack, const LayerPoints& layer) const;

  /// How far a layer has replaced the finish beneath it.
  [[gnu::always_inline]] Lanes takeover(const Lanes& thickness_um) const {
    // (1 - x / 16)^16 is within 0.02 of exp(-x). The floor keeps it clear of denormals.
    Lanes left = max(1 - thickness_um * (takeover_per_um_ / 16), 0.1F);
    left = left * left;
    left = left * left;
    left = left * left;
    return 1 - left * left;
  }
  /// How far it has replaced the colour of a darkish ground. A clear coat counts by its finish.
  [[gnu::always_inline]] Lanes opacity(const Lanes& thickness_um) const {
    // Kubelka's formula gives (R∞ - R) / (1 - R R∞) = exp(-2bSd) (R∞ - G) / (1 - G R∞) over a ground G.
    const Lanes through = decay(thickness_um * fading_per_um_);
    return (1 - through) / (1 - trapping_ * through);
  }
  /// Undoes `opacity`, below 1.
  [[gnu::always_inline]] Lanes thickness_for(const Lanes& opacity) const {
    return max(logarithm((1 - trapping_ * opacity) / (1 - opacity)), 0) * (1 / fading_per_um_);
  }
  /// How far it has replaced all that is beneath it, in the band that goes deepest.
  [[gnu::always_inline]] Lanes hiding(const Lanes& thickness_um) const {
    return 1 - decay(thickness_um * least_per_um_);
  }
  /// The most by which a micrometre of it changes the reflectance of a dark ground.
  float most_per_um() const { return most_per_um_; }

  /// When nothing shows through.
  const V3f& colour() const { return colour_; }
  bool is_clear() const { return is_clear_; }
  bool is_metal() const { return material_.is_metal(); }
  bool forms_film() const { return film_.has_value(); }

 private:
  /// What a layer's surface is like, at any thickness.
  struct Finish {
    const std::array<Lanes, 3>& tint;
    Lanes roughness;
    Lanes gloss;
  };

  Finish finish_of(const MicroDetail& detail, const Lanes& polish) const;
  void lay_evenly(PartialStack& stack, const Lanes& thickness_um, const Finish& finish) const;
  void lay_metal(PartialStack& stack, const Lanes& thickness_um, const Finish& finish) const;
  void lay_pigment(PartialStack& stack, const Pigment& pigment, const Lanes& thickness_um, const Finish& finish) const;
  /// Gives the stack this material's lustre and tint, as far as it hides what is beneath.
  void apply_finish(PartialStack& stack, const Lanes& hiding, const Finish& finish) const;

  Reflectance opaque_;  ///< how it looks when nothing shows through
  Material material_;
  std::size_t slot_;
  V3f colour_{0};
  float takeover_per_um_;
  float fading_per_um_;  ///< of the light that gets down to the ground and back
  float least_per_um_;   ///< the slowest of that in any band, and of the takeover
  float most_per_um_;
  float trapping_ = 0;  ///< how far light that goes to and fro in a pale layer hastens its opacity
  bool is_clear_ = false;
  std::optional<FilmTable> film_;
};

}  // namespace patina
