#include "patina/optics/reflectance.h"

namespace patina {
namespace {

[[gnu::always_inline]] inline Lanes unless_negligible(const Lanes& x) {
  return where_positive(max(x, 0 - x) - 1e-8F, x, 0);
}

/// Where the ratio below comes to 1.
constexpr float saturated_depth = 6.2970F;

// Kubelka (1948) gives R = (1 - G (a - b coth x)) / (a - G + b coth x) over a ground G, with x = bSd. That is 0 / 0
// where K or S is 0, so it is written with τ = tanh(x) / bS, which tends to d. tanh is its Padé approximant, to 7e-6,
// whose division joins the other.
[[gnu::always_inline]] inline Lanes over_ground(float k, float s, float bs, const Lanes& d, const Lanes& below) {
  const Lanes ground = min(below, 1);
  const Lanes x2 = d * d * (bs * bs);
  constexpr double unit = 34459425;
  const Lanes tau = d * (1 + x2 * (4729725 / unit + x2 * (135135 / unit + x2 * (990 / unit + x2 * (1 / unit)))));
  const Lanes one = 1 + x2 * (16216200 / unit + x2 * (945945 / unit + x2 * (13860 / unit + x2 * (45 / unit))));
  const Lanes scattered = s * (1 - ground);
  return max((ground * one + (scattered - k * ground) * tau) / (one + (scattered + k) * tau), 0);
}

}  // namespace

Lanes cover(Reflectance& reflectance, const Pigment& pigment, const Lanes& thickness_um) {
  return vectorised([&] {
    Spectrum extinction;  // there and back
    Spectrum bs;
    Spectrum deepest_um;
    for (std::size_t band = 0; band < band_count; ++band) {
      extinction[band] = 2 * (pigment.absorption[band] + pigment.scattering[band]);
      bs[band] = std::sqrt(pigment.absorption[band] * (pigment.absorption[band] + 2 * pigment.scattering[band]));
      deepest_um[band] = saturated_depth / (bs[band] + 1e-20F);
    }
    const Lanes d = thickness_um;  // NOLINT(performance-unnecessary-copy-initialization): no store can change a copy
    for (std::size_t band = 0; band < band_count; ++band) {
      const Lanes diffuse = reflectance.diffuse[band];
      Lanes above = over_ground(pigment.absorption[band], pigment.scattering[band], bs[band], min(d, deepest_um[band]),
                                diffuse + reflectance.facing[band]);
      if (reflectance.may_mirror) {
        const Lanes unscattered = decay(d * extinction[band]);
        reflectance.facing[band] = unless_negligible(reflectance.facing[band] * unscattered);
        reflectance.oblique[band] = unless_negligible(reflectance.oblique[band] * unscattered);
        above = above - reflectance.facing[band];
      }
      reflectance.diffuse[band] = where_positive(d, above, diffuse);
    }
    Lanes clear;
    for (std::size_t band = 2; band < band_count; band += 4) clear = clear + decay(d * extinction[band]);
    return unless_negligible(clear * (4.0F / band_count));
  });
}

// What the binder sends back in meets the mirror too, so a substrate that absorbs nothing stays as bright.
void wet(Reflectance& reflectance, const Lanes& share) {
  vectorised([&] {
    constexpr float k2 = 0.596F;
    for (std::size_t band = 0; band < band_count; ++band) {
      Lanes& dry = reflectance.diffuse[band];
      dry = blend(dry, (1 - k2) * dry / (1 - k2 * (dry + reflectance.facing[band])), share);
    }
  });
}

void burnish(Reflectance& reflectance, const Lanes& share, float rim) {
  reflectance.may_mirror = true;
  vectorised([&] {
    for (std::size_t band = 0; band < band_count; ++band) {
      const Lanes moved = reflectance.diffuse[band] * share;
      reflectance.diffuse[band] = reflectance.diffuse[band] - moved;
      reflectance.facing[band] = reflectance.facing[band] + moved;
      reflectance.oblique[band] = blend(reflectance.oblique[band] + moved, 1, share * rim);
    }
  });
}

void blend_reflectance(Reflectance& reflectance, const Reflectance& other, const Lanes& share) {
  reflectance.may_mirror = reflectance.may_mirror || other.may_mirror;
  vectorised([&] {
    for (std::size_t band = 0; band < band_count; ++band) {
      reflectance.diffuse[band] = blend(reflectance.diffuse[band], other.diffuse[band], share);
      if (!reflectance.may_mirror) continue;
      reflectance.facing[band] = blend(reflectance.facing[band], other.facing[band], share);
      reflectance.oblique[band] = blend(reflectance.oblique[band], other.oblique[band], share);
    }
  });
}

std::array<Lanes, 3> rgb_from_spectra(const Spectra& spectra) {
  return vectorised([&, &weights = rgb_weights()] {
    Lanes red;
    Lanes green;
    Lanes blue;
    for (std::size_t band = 0; band < band_count; ++band) {
      red = red + spectra[band] * weights[0][band];
      green = green + spectra[band] * weights[1][band];
      blue = blue + spectra[band] * weights[2][band];
    }
    return std::array{red, green, blue};
  });
}

void spectra_from_rgb(const std::array<Lanes, 3>& rgb, Spectra& spectra) {
  static const std::array primaries{spectrum_from_rgb({1, 0, 0}), spectrum_from_rgb({0, 1, 0}),
                                    spectrum_from_rgb({0, 0, 1})};
  vectorised([&] {
    for (std::size_t band = 0; band < band_count; ++band)
      spectra[band] = rgb[0] * primaries[0][band] + rgb[1] * primaries[1][band] + rgb[2] * primaries[2][band];
  });
}

Spectra spread(const Spectrum& spectrum) {
  Spectra spectra;
  std::copy(spectrum.begin(), spectrum.end(), spectra.begin());
  return spectra;
}

}  // namespace patina
