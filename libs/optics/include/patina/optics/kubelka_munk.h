#pragma once

#include "patina/optics/spectrum.h"

namespace patina {

/// Kubelka and Munk's K and S, per micrometre.
struct Pigment {
  Spectrum absorption{};
  Spectrum scattering{};
};

/// The reflectance of a layer too thick to see through. It is 0 where nothing scatters.
Spectrum opaque_reflectance(const Pigment& pigment);

/// K / S for such a reflectance.
float absorption_ratio(float opaque_reflectance);

/// The S for which a layer of this opaque reflectance lets 2% of the light down to its ground and back up.
float hiding_scattering(float opaque_reflectance, float hiding_thickness_um);

}  // namespace patina
