#include "patina/optics/recolour.h"

#include "material_file.h"
#include "patina/core/text.h"
#include "patina/optics/fresnel.h"

namespace patina {
namespace {

/// A coat such as wax or lacquer, which tints its ground and never hides it.
bool is_clear_coat(const Material& material, const Pigment& pigment) {
  return !material.index && material.wetting > 0 &&
         green_value(pigment.scattering) * material.finish_thickness_um < 0.01F;
}

/// k follows from the reflectance face on and from n, which stays the metal's own as far as that reflectance allows
/// (Gulbrandsen 2014, Artist Friendly Metallic Fresnel).
void recolour_metal(const RefractiveIndex& index, const Spectrum& wanted, MaterialFile& file) {
  TypedSpectrum n;
  TypedSpectrum k;
  for (std::size_t band = 0; band < band_count; ++band) {
    const float r = std::clamp(wanted[band], 1e-3F, 0.99F);
    const float real = n.bands[band] = std::clamp(index.n[band], (1 - r) / (1 + r), (1 + r) / (1 - r));
    k.bands[band] = std::min(std::sqrt(std::max(0.0F, r * square(real + 1) - square(real - 1)) / (1 - r)), 100.0F);
  }
  file.n = n;
  file.k = k;
}

/// Each band goes on hiding its ground at the thickness at which it did.
void recolour_pigment(const Pigment& pigment, const V3f& rgb, MaterialFile& file) {
  file.colour = {rgb};
  file.reflectance.reset();
  if (!file.absorption && !file.scattering) return;
  const Spectrum before = opaque_reflectance(pigment);
  const Spectrum wanted = spectrum_from_rgb(rgb);
  TypedSpectrum scattering;
  for (std::size_t band = 0; band < band_count; ++band) {
    const float own = std::max(pigment.scattering[band], pigment.absorption[band] / absorption_ratio(0));
    const float factor = hiding_scattering(wanted[band], 1) / hiding_scattering(before[band], 1);
    scattering.bands[band] = std::clamp(own * factor, 1e-6F, 1e4F);
  }
  file.absorption.reset();
  file.scattering = scattering;
}

}  // namespace

V3f own_colour(const Material& material) {
  Spectrum spectrum{};
  if (material.pigment && !is_clear_coat(material, *material.pigment))
    return rgb_from_spectrum(opaque_reflectance(*material.pigment));
  for (std::size_t band = 0; band < band_count; ++band) {
    if (material.pigment) {
      spectrum[band] = std::exp(-2 * material.pigment->absorption[band] * material.finish_thickness_um);
    } else if (material.index) {
      spectrum[band] = static_cast<float>(fresnel_reflectance({material.index->n[band], material.index->k[band]}, 1));
    }
  }
  return rgb_from_spectrum(spectrum);
}

Material recoloured(const Material& material, const V3f& rgb) {
  MaterialFile file = stored_material_file(material.resolved, material.name);
  const Spectrum wanted = spectrum_from_rgb(rgb);
  if (material.pigment && is_clear_coat(material, *material.pigment)) {
    TypedSpectrum absorption;
    for (std::size_t band = 0; band < band_count; ++band) {
      absorption.bands[band] = std::log(1 / std::clamp(wanted[band], 1e-3F, 1.0F)) / (2 * material.finish_thickness_um);
    }
    file.colour.reset();
    file.reflectance.reset();
    file.hiding_thickness.reset();
    file.absorption = absorption;
    file.scattering = {material.pigment->scattering};
  } else if (material.pigment) {
    recolour_pigment(*material.pigment, rgb, file);
  } else if (material.index && green_value(material.index->k) >= 1) {
    recolour_metal(*material.index, wanted, file);
  } else {
    fail("{} can't take a colour: it is a clear film, whose colours come from its thickness", material.name);
  }
  return parse_material(material.name, material_toml(file));
}

MaterialName::MaterialName(std::string_view text) : plain(text) {
  const std::size_t sign = text.rfind('#');
  // A file's name may have the sign too.
  if (sign == std::string_view::npos || text.find_first_of("./", sign) != std::string_view::npos) return;
  plain = trim(text.substr(0, sign));
  is_own = lower_case(trim(text.substr(sign))) == "#own" && !plain.empty();
  if (!is_own) colour = parse<Colour>(text.substr(sign));
}

}  // namespace patina
