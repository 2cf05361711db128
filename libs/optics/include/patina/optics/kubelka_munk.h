#pragma once

#include "patina/optics/spectrum.h"

namespace patina {

/// Kubelka and Munk's K and S, per micrometre.
struct Pigment {
  Spectrum absorption{};
  Spectrum scattering{};
};

/// What a layer does by itself to diffuse light.
struct Slab {
  Spectrum reflectance;
  Spectrum transmittance;
};

/// The reflectance of a stack so far, split by how the light comes back.
struct Ground {
  Spectrum diffuse{};
  Spectrum facing{};   ///< mirrored by a metal, head-on
  Spectrum oblique{};  ///< the same at a slant
};

Slab kubelka_munk(const Pigment& pigment, float thickness_um);

/// Puts a layer on the ground. What crosses it both ways unscattered is still mirrored; the rest comes back diffuse.
/// Returns the mean share that is.
float cover(Ground& ground, const Pigment& pigment, float thickness_um);

/// The reflectance of a layer too thick to see through. It is 0 where nothing scatters.
Spectrum opaque_reflectance(const Pigment& pigment);

/// K / S for such a reflectance.
float absorption_ratio(float opaque_reflectance);

/// The S for which a layer of this opaque reflectance lets 2% of the light down to its ground and back up.
float hiding_scattering(float opaque_reflectance, float hiding_thickness_um);

/// Saunderson's correction: what a powder's diffuse reflectance becomes under a binder with n = 1.5, whose surface
/// sends 59.6% of the light from inside back in. The 4% that it reflects outside is left to the specular lobe.
constexpr float wetted_reflectance(float dry) {
  constexpr float k2 = 0.596F;
  return (1 - k2) * dry / (1 - k2 * dry);
}

}  // namespace patina
