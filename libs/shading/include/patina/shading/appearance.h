#pragma once

#include <array>

#include "patina/core/vectors.h"
#include "patina/optics/material.h"

namespace patina {

/// The most diffuse lobes that one part blends.
inline constexpr std::size_t palette_size = 4;

/// The cosine at which `Appearance::oblique` holds.
inline constexpr float oblique_cosine = 0.35F;

/// How a point reflects light: one GGX lobe over a blend of diffuse lobes. It is 16 floats from 0 to 1, and a weighted
/// mean of two appearances of one part is an appearance. Colours are linear Rec.709.
struct Appearance {
  V3f diffuse{0};     ///< of the light that the specular lobe lets through
  V3f facing{0};      ///< a microfacet's reflectance head-on,
  V3f oblique{0};     ///< at `oblique_cosine`,
  float grazing = 0;  ///< and edge-on
  float roughness = 1;
  float translucent = 0;                     ///< the share of `diffuse` that goes on into the base
  std::array<float, palette_size> lobes{1};  ///< the weights of the part's diffuse lobes in the rest
};
static_assert(sizeof(Appearance) == 16 * sizeof(float));

/// Cosines from 0 to 1 in even steps, one of which is `oblique_cosine`.
inline constexpr std::size_t fresnel_steps = 40;

/// What all points of a part share. It follows from the part's stack, and not from any thickness.
struct Palette {
  std::array<DiffuseLobe, palette_size> lobes;
  std::size_t lobe_count = 1;
  std::array<float, palette_size> mean_albedos{1};  ///< of the lobes
  Translucency translucency;                        ///< the base's
  float film_index = 0;                             ///< n at 550 nm of the lowest film; 0 if there can be none
  bool is_metal = false;                            ///< some of it may be a metal's mirror
  float base_roughness = 0.5F;                      ///< of the base, unpolished
  float least_roughness = 0.5F;                     ///< of the base polished, or of any glossy layer
  /// By cosine, what a metal base's exact reflectance has over the blend of its three angles, as a share of `facing`.
  std::array<std::array<float, 3>, fresnel_steps + 1> fresnel_excess{};
};

/// What exporters need beside an `Appearance`.
struct Finish {
  float film_nm = 0;     ///< the thickness of the coherent film
  float film_share = 0;  ///< how much of that film shows, from 0 to 1
  float sheen = 0;       ///< how much of a dielectric's reflection (4% head-on) is in the specular lobe
  float bare = 1;        ///< the share that no layer covers
};

/// One point of a stack, as it looks.
struct Shade {
  Appearance appearance;
  Finish finish;
};

/// The nearest glTF material. A film's head-on colour is in `base_colour`.
struct MetallicRoughness {
  V3f base_colour{0};
  float metalness = 0;
  float roughness = 1;
  float specular = 1;  ///< KHR_materials_specular's factor: 0 for chalk
};

Appearance appearance_of(const MetallicRoughness& material);

/// Undoes `appearance_of`, so an asset's own material comes back as it was.
MetallicRoughness metallic_roughness(const Appearance& appearance, const Finish& finish, const Palette& palette);

/// The colour that a spectrophotometer would measure, specular included; also a denoiser's albedo.
V3f albedo(const Appearance& appearance, const Palette& palette);

}  // namespace patina
