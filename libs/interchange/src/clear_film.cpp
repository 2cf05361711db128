// Belcour and Barla (2017), "A practical extension to microfacet theory for the modeling of varying iridescence", as
// KHR_materials_iridescence has it, head-on and at one wavelength a primary.
#include "clear_film.h"

#include "patina/optics/colour.h"

namespace patina {
namespace {

constexpr float tolerated_delta_e76 = 3;
constexpr float dielectric_reflectance = 0.04F;
constexpr std::array<float, 3> primary_wavelengths_nm = {610, 550, 460};

/// Airy's sum, over the real index that has the bare reflectance.
float clear_film_reflectance(float bare, float film_index, float cos_phase) {
  const float amplitude = std::sqrt(std::min(bare, 0.9999F));
  const float base_index = (1 + amplitude) / (1 - amplitude);
  const float top = (1 - film_index) / (1 + film_index);
  const float bottom = (film_index - base_index) / (film_index + base_index);
  const float beat = 2 * top * bottom * cos_phase;
  return (top * top + bottom * bottom + beat) / (1 + square(top * bottom) + beat);
}

}  // namespace

float clear_film_weight(const MetallicRoughness& material, const Finish& finish, float film_index) {
  if (finish.film_share <= 0 || finish.film_nm < 1) return 0;
  V3f filmed;
  for (int c = 0; c < 3; ++c) {
    const float cos_phase = std::cos(4 * pi * film_index * finish.film_nm / primary_wavelengths_nm[c]);
    const float colour = material.base_colour[c];
    const float dielectric = mix(colour, 1.0F, clear_film_reflectance(dielectric_reflectance, film_index, cos_phase));
    filmed[c] = mix(dielectric, clear_film_reflectance(colour, film_index, cos_phase), material.metalness);
  }
  const float change = delta_e76(lab_from_rgb(material.base_colour), lab_from_rgb(filmed));
  return finish.film_share * tolerated_delta_e76 / std::max(change, tolerated_delta_e76);
}

}  // namespace patina
