#include "patina/optics/spectrum.h"

#include <Imath/ImathMatrix.h>

#include <numeric>

#include "patina/optics/colour.h"

namespace patina {
namespace {

// The CIE 1931 2° observer times D65, integrated from 380 to 780 nm against each band's share in a straight-line
// interpolation.
constexpr std::array<Spectrum, 3> xyz_weights{{
    {0.00351F, 0.02608F, 0.06399F, 0.06098F, 0.02315F, 0.00311F, 0.01568F, 0.05859F, 0.11235F, 0.16023F, 0.17536F,
     0.13814F, 0.07197F, 0.02714F, 0.00778F, 0.00236F},
    {0.00010F, 0.00094F, 0.00492F, 0.01385F, 0.03117F, 0.07050F, 0.13955F, 0.18630F, 0.18605F, 0.15364F, 0.10705F,
     0.06348F, 0.02864F, 0.01013F, 0.00284F, 0.00085F},
    {0.01672F, 0.12636F, 0.32478F, 0.35046F, 0.18438F, 0.06153F, 0.01846F, 0.00470F, 0.00094F, 0.00030F, 0.00013F,
     0.00003F, 0, 0, 0, 0},
}};

std::array<Spectrum, 3> make_rgb_weights() {
  std::array<Spectrum, 3> weights{};
  for (std::size_t band = 0; band < band_count; ++band) {
    const V3f rgb = rgb_from_xyz({xyz_weights[0][band], xyz_weights[1][band], xyz_weights[2][band]});
    for (int c = 0; c < 3; ++c) weights[c][band] = rgb[c];
  }
  for (Spectrum& channel : weights) {
    const float white = std::accumulate(channel.begin(), channel.end(), 0.0F);
    for (float& weight : channel) weight /= white;
  }
  return weights;
}

/// Three soft steps that sum to 1, mixed so that each has exactly a primary's colour.
std::array<Spectrum, 3> make_primaries() {
  std::array<Spectrum, 3> steps{};
  for (std::size_t band = 0; band < band_count; ++band) {
    steps[0][band] = smoothstep(570, 610, band_wavelength_nm(band));
    steps[2][band] = smoothstep(515, 465, band_wavelength_nm(band));
    steps[1][band] = 1 - steps[0][band] - steps[2][band];
  }
  Imath::M33f colours;
  for (int step = 0; step < 3; ++step) {
    const V3f rgb = rgb_from_spectrum(steps[step]);
    for (int c = 0; c < 3; ++c) colours[step][c] = rgb[c];
  }
  const Imath::M33f shares = colours.inverse();
  std::array<Spectrum, 3> primaries{};
  for (int c = 0; c < 3; ++c) {
    for (std::size_t band = 0; band < band_count; ++band) {
      for (int step = 0; step < 3; ++step) primaries[c][band] += shares[c][step] * steps[step][band];
    }
  }
  return primaries;
}

}  // namespace

const std::array<Spectrum, 3>& rgb_weights() {
  static const std::array<Spectrum, 3> weights = make_rgb_weights();
  return weights;
}

V3f rgb_from_spectrum(const Spectrum& reflectance) {
  V3f rgb;
  for (int c = 0; c < 3; ++c)
    rgb[c] = std::inner_product(reflectance.begin(), reflectance.end(), rgb_weights()[c].begin(), 0.0F);
  return rgb;
}

Spectrum spectrum_from_rgb(const V3f& rgb) {
  static const std::array<Spectrum, 3> primaries = make_primaries();
  Spectrum spectrum;
  for (std::size_t band = 0; band < band_count; ++band) {
    spectrum[band] = rgb.x * primaries[0][band] + rgb.y * primaries[1][band] + rgb.z * primaries[2][band];
  }
  return spectrum;
}

double Curve::at(double wavelength_nm) const {
  const auto above = std::upper_bound(wavelengths_nm.begin(), wavelengths_nm.end(), wavelength_nm);
  if (above == wavelengths_nm.begin()) return values.front();
  if (above == wavelengths_nm.end()) return values.back();
  const auto i = static_cast<std::size_t>(above - wavelengths_nm.begin());
  return std::lerp(values[i - 1], values[i], (wavelength_nm - above[-1]) / (above[0] - above[-1]));
}

Spectrum Curve::bands() const {
  Spectrum spectrum;
  for (std::size_t band = 0; band < band_count; ++band) {
    double sum = 0;
    for (int offset_nm = -4; offset_nm <= 4; ++offset_nm) sum += at(band_wavelength_nm(band) + 1.0 * offset_nm);
    spectrum[band] = static_cast<float>(sum / 9);
  }
  return spectrum;
}

}  // namespace patina
