#include "patina/optics/kubelka_munk.h"

namespace patina {

Spectrum opaque_reflectance(const Pigment& pigment) {
  Spectrum reflectance{};
  for (std::size_t band = 0; band < band_count; ++band) {
    const float k = pigment.absorption[band];
    const float s = pigment.scattering[band];
    if (s > 0) reflectance[band] = s / (k + s + std::sqrt(k * (k + 2 * s)));
  }
  return reflectance;
}

float absorption_ratio(float opaque_reflectance) {
  const float r = std::clamp(opaque_reflectance, 1e-3F, 1.0F);
  return square(1 - r) / (2 * r);
}

// With r the opaque reflectance and e = exp(-bSd), T = (1 - r²) e / (1 - r² e²), which is a quadratic in e.
float hiding_scattering(float opaque_reflectance, float hiding_thickness_um) {
  const double t = std::sqrt(0.02);
  const double r = std::clamp(opaque_reflectance, 1e-3F, 0.999F);
  const double e = 2 * t / (1 - r * r + std::hypot(1 - r * r, 2 * t * r));
  const double b = (1 / r - r) / 2;
  return static_cast<float>(-std::log(e) / (b * hiding_thickness_um));
}

}  // namespace patina
