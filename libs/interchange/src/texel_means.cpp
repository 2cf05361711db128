#include "texel_means.h"

namespace patina {

std::span<const Texel> TexelMeans::of(std::span<const SurfacePatch> patches, std::span<const Quarters> quarters,
                                      std::span<const Texel> fine) {
  texels_.resize(patches.size());
  layers_.resize(fine.empty() ? 0 : patches.size() * (fine[0].masks.size() + fine[0].thickness_um.size()));
  float* layer = layers_.data();
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const Quarters& own = quarters[i];
    const auto mean = [&](const auto& of) {
      const auto at = [&](int quarter) { return std::invoke(of, fine[own[quarter]]); };
      return ((at(0) + at(1)) + (at(2) + at(3))) * 0.25F;
    };
    Texel& texel = texels_[i] = fine[own[0]];
    texel.patch = patches[i];
    for (float Texel::*number : {&Texel::height_um, &Texel::film_weight, &Texel::film_um, &Texel::occlusion,
                                 &Texel::opacity, &Texel::remaining_um, &Texel::pallor, &Texel::bare})
      texel.*number = mean(number);
    for (float MetallicRoughness::*number :
         {&MetallicRoughness::metalness, &MetallicRoughness::roughness, &MetallicRoughness::specular})
      texel.material.*number = mean([&](const Texel& quarter) { return quarter.material.*number; });
    texel.material.base_colour = mean([](const Texel& quarter) { return quarter.material.base_colour; });
    texel.normal = mean(&Texel::normal).normalized();
    texel.emission = mean(&Texel::emission);
    for (std::span<const float> Texel::*values : {&Texel::masks, &Texel::thickness_um}) {
      texel.*values = {layer, (texel.*values).size()};
      for (std::size_t k = 0; k < (texel.*values).size(); ++k)
        *layer++ = mean([&](const Texel& quarter) { return (quarter.*values)[k]; });
    }
  }
  return texels_;
}

}  // namespace patina
