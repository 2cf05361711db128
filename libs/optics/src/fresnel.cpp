// Born and Wolf, Principles of Optics, 1.5, 1.6 and 14.4.
#include "patina/optics/fresnel.h"

#include <numbers>

namespace patina {
namespace {

/// A medium as one ray meets it. With these admittances both polarisations obey the same equations.
struct Admittance {
  Complex s;  ///< n cos(theta), in the medium
  Complex p;

  Admittance(Complex index, double cosine)
      : s(std::sqrt(index * index - (1 - cosine * cosine))), p(s / (index * index)) {}
};

Complex amplitude(Complex above, Complex below) {
  return (above - below) / (above + below);
}

}  // namespace

double fresnel_reflectance(Complex index, double cosine) {
  const Admittance medium(index, cosine);
  return (std::norm(amplitude(cosine, medium.s)) + std::norm(amplitude(cosine, medium.p))) / 2;
}

double film_reflectance(Complex film, Complex substrate, double thickness_nm, double wavelength_nm, double cosine) {
  const Admittance inside(film, cosine);
  const Admittance beneath(substrate, cosine);
  const Complex round_trip = std::exp(Complex(0, 4 * std::numbers::pi * thickness_nm / wavelength_nm) * inside.s);
  const auto airy_sum = [&](Complex in_film, Complex in_substrate) {
    const Complex top = amplitude(cosine, in_film);
    const Complex bottom = amplitude(in_film, in_substrate) * round_trip;
    return std::norm(top + bottom) / std::norm(1.0 + top * bottom);
  };
  return (airy_sum(inside.s, beneath.s) + airy_sum(inside.p, beneath.p)) / 2;
}

}  // namespace patina
