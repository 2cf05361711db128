#pragma once

#include "patina/optics/kubelka_munk.h"
#include "patina/optics/lanes.h"

// The spectral arithmetic that runs for every site, on the widest vectors that the processor has.
namespace patina {

using Spectra = std::array<Lanes, band_count>;

/// The reflectance of a stack so far, at several points, split by how the light comes back.
struct Reflectance {
  Spectra diffuse;
  Spectra facing;          ///< mirrored by a metal, head-on
  Spectra oblique;         ///< the same at a slant
  bool may_mirror = true;  ///< else those two are 0, which spares work
};

/// Puts a Kubelka-Munk layer on the stack. What crosses it both ways unscattered is still mirrored; the rest comes
/// back diffuse. Returns the mean share that does cross so. A point with no thickness stays exactly as it was.
Lanes cover(Reflectance& reflectance, const Pigment& pigment, const Lanes& thickness_um);

/// Saunderson's correction, by a share: a powder's diffuse reflectance under a binder with n = 1.5, whose surface sends
/// 59.6% of the light from inside back in. The 4% that it reflects outside is left to the specular lobe.
void wet(Reflectance& reflectance, const Lanes& share);

/// Turns a share of the diffuse light into mirrored light. At a slant, `rim` of the rest is mirrored too.
void burnish(Reflectance& reflectance, const Lanes& share, float rim);

/// Moves `reflectance` a share of the way to `other`.
void blend_reflectance(Reflectance& reflectance, const Reflectance& other, const Lanes& share);

/// As `rgb_from_spectrum` and `spectrum_from_rgb`.
std::array<Lanes, 3> rgb_from_spectra(const Spectra& spectra);
void spectra_from_rgb(const std::array<Lanes, 3>& rgb, Spectra& spectra);

/// The same spectrum at each point.
Spectra spread(const Spectrum& spectrum);

}  // namespace patina
