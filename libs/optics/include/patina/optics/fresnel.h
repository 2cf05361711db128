#pragma once

#include <complex>

// Exact reflectances of unpolarised light that comes from air. An index is n + ik, and `cosine` is that of the angle
// of incidence, above 0.
namespace patina {

using Complex = std::complex<double>;

double fresnel_reflectance(Complex index, double cosine);

/// Of a coherent film, which may absorb, on a substrate.
double film_reflectance(Complex film, Complex substrate, double thickness_nm, double wavelength_nm, double cosine);

}  // namespace patina
