#include "film_table.h"

#include "patina/optics/fresnel.h"
#include "patina/shading/appearance.h"

namespace patina {
namespace {

constexpr float film_step_um = 0.002F;

Complex index_at(const RefractiveIndex& index, std::size_t band) {
  return {index.n[band], index.k[band]};
}

}  // namespace

Ground bare_metal(const RefractiveIndex& metal) {
  Ground ground;
  for (std::size_t band = 0; band < band_count; ++band) {
    ground.facing[band] = static_cast<float>(fresnel_reflectance(index_at(metal, band), 1));
    ground.oblique[band] = static_cast<float>(fresnel_reflectance(index_at(metal, band), oblique_cosine));
  }
  return ground;
}

FilmTable::FilmTable(const Material& film, const RefractiveIndex& metal)
    : limit_um_(film.film_limit_um), rows_(static_cast<std::size_t>(limit_um_ / film_step_um) + 2) {
  const Ground bare = bare_metal(metal);
  const RefractiveIndex index = film.index.value_or(RefractiveIndex{});
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    for (std::size_t band = 0; band < band_count; ++band) {
      const auto filmed = [&](float cosine) {
        return static_cast<float>(film_reflectance(index_at(index, band), index_at(metal, band),
                                                   1e3 * film_step_um * static_cast<double>(row),
                                                   band_wavelength_nm(band), cosine));
      };
      rows_[row].facing[band] = filmed(1) / std::max(bare.facing[band], 1e-4F);
      rows_[row].oblique[band] = filmed(oblique_cosine) / std::max(bare.oblique[band], 1e-4F);
    }
  }
}

void FilmTable::apply(Ground& ground, float thickness_um) const {
  const float place = std::min(thickness_um, limit_um_) / film_step_um;
  const auto row = static_cast<std::size_t>(place);
  const float t = place - static_cast<float>(row);
  const Row below = rows_[row];
  const Row above = rows_[row + 1];
  for (std::size_t band = 0; band < band_count; ++band) {
    const float room = 1 - ground.diffuse[band];
    const float facing = ground.facing[band] * mix(below.facing[band], above.facing[band], t);
    const float oblique = ground.oblique[band] * mix(below.oblique[band], above.oblique[band], t);
    ground.facing[band] = facing < room ? facing : room;
    ground.oblique[band] = oblique < room ? oblique : room;
  }
}

}  // namespace patina
