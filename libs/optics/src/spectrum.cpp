#include "patina/optics/spectrum.h"

#include <Imath/ImathMatrix.h>

#include <numeric>

#include "patina/optics/colour.h"

namespace patina {
namespace {

// The CIE 1931 2° observer times D65, integrated from 380 to 780 nm against each band's share in a cubic interpolation.
// Straight lines would blur a spectrum, and take up to 1 ΔE from a film's colour.
constexpr std::array<Spectrum, 3> xyz_weights{{
    {0.00106F, 0.02623F, 0.06648F, 0.06343F, 0.02209F, 0.00051F, 0.01346F, 0.05770F, 0.11298F, 0.16257F, 0.17932F,
     0.14027F, 0.07051F, 0.02512F, 0.00711F, 0.00158F},
    {0, 0.00073F, 0.00453F, 0.01318F, 0.02934F, 0.06859F, 0.14107F, 0.18988F, 0.18863F, 0.15456F, 0.10693F, 0.06279F,
     0.02741F, 0.00922F, 0.00257F, 0.00057F},
    {0.00481F, 0.12585F, 0.33526F, 0.36392F, 0.18255F, 0.05536F, 0.01614F, 0.00383F, 0.00068F, 0.00025F, 0.00013F,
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
