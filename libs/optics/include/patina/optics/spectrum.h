#pragma once

#include <array>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

/// Spectra are sampled every 20 nm from 400 to 700 nm, which fills whole vector registers.
inline constexpr std::size_t band_count = 16;
using Spectrum = std::array<float, band_count>;

constexpr float band_wavelength_nm(std::size_t band) {
  return 400 + 20 * static_cast<float>(band);
}

constexpr Spectrum flat_spectrum(float value) {
  Spectrum spectrum{};
  spectrum.fill(value);
  return spectrum;
}

/// At 550 nm.
constexpr float green_value(const Spectrum& spectrum) {
  return (spectrum[7] + spectrum[8]) / 2;
}

/// The weights of the bands in red, green and blue: the CIE 1931 observer under D65. Each sums to 1.
const std::array<Spectrum, 3>& rgb_weights();

/// The colour of a reflectance under D65.
V3f rgb_from_spectrum(const Spectrum& reflectance);

/// A smooth reflectance of exactly this colour. It is linear in the colour, and flat for a grey. Near the edge of the
/// gamut it may leave 0..1 by a few hundredths.
Spectrum spectrum_from_rgb(const V3f& rgb);

/// A quantity by wavelength, straight between its points and level beyond them. Wavelengths rise.
struct Curve {
  std::vector<double> wavelengths_nm;
  std::vector<double> values;

  double at(double wavelength_nm) const;
  /// Each band is a mean over 9 nm, so that noise in a measurement doesn't show.
  Spectrum bands() const;
};

}  // namespace patina
