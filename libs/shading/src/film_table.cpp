#include "film_table.h"

#include "patina/optics/fresnel.h"
#include "patina/shading/appearance.h"

namespace patina {
namespace {

constexpr float film_step_um = 0.002F;
constexpr float whole_film = 0.15F;  ///< the share of its limit up to which a film is wholly coherent

Complex index_at(const RefractiveIndex& index, std::size_t band) {
  return {index.n[band], index.k[band]};
}

}  // namespace

Spectrum metal_reflectance(const RefractiveIndex& metal, float cosine) {
  Spectrum reflectance;
  for (std::size_t band = 0; band < band_count; ++band)
    reflectance[band] = static_cast<float>(fresnel_reflectance(index_at(metal, band), cosine));
  return reflectance;
}

FilmTable::FilmTable(const RefractiveIndex& film, float limit_um, const RefractiveIndex& metal)
    : limit_um_(limit_um), rows_(static_cast<std::size_t>(limit_um_ / film_step_um) + 2) {
  for (const auto& [column, cosine] : {std::pair(&Row::facing, 1.0F), std::pair(&Row::oblique, oblique_cosine)}) {
    const Spectrum bare = metal_reflectance(metal, cosine);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const double thickness_nm = 1e3 * film_step_um * static_cast<double>(row);
      for (std::size_t band = 0; band < band_count; ++band) {
        const double filmed = film_reflectance(index_at(film, band), index_at(metal, band), thickness_nm,
                                               band_wavelength_nm(band), cosine);
        (rows_[row].*column)[band] = static_cast<float>(filmed) / std::max(bare[band], 1e-4F);
      }
    }
  }
}

Lanes FilmTable::share(const Lanes& thickness_um) const {
  return vectorised([&] {
    const Lanes t = min(max(limit_um_ - thickness_um, 0) * (1 / ((1 - whole_film) * limit_um_)), 1);
    const Lanes fade = t * t * (3 - 2 * t);
    return where_positive(thickness_um, fade * fade, 0);
  });
}

void FilmTable::apply(Reflectance& reflectance, const Lanes& thickness_um) const {
  vectorised([&] {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (thickness_um[lane] == 0 || thickness_um[lane] >= limit_um_) continue;
      const float place = thickness_um[lane] / film_step_um;
      const auto row = static_cast<std::size_t>(place);
      const float t = place - static_cast<float>(row);
      Row tint;
      for (std::size_t band = 0; band < band_count; ++band) {
        tint.facing[band] = mix(rows_[row].facing[band], rows_[row + 1].facing[band], t);
        tint.oblique[band] = mix(rows_[row].oblique[band], rows_[row + 1].oblique[band], t);
      }
      for (std::size_t band = 0; band < band_count; ++band) {
        const float room = 1 - reflectance.diffuse[band][lane];
        reflectance.facing[band][lane] = std::min(reflectance.facing[band][lane] * tint.facing[band], room);
        reflectance.oblique[band][lane] = std::min(reflectance.oblique[band][lane] * tint.oblique[band], room);
      }
    }
  });
}

}  // namespace patina
