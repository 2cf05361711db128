#pragma once

#include "texture_baker.h"
#include "timing.h"

namespace patina {

/// The look of a texel, less what its neighbours' relief does to it.
inline V4f plain_look(const Texel& texel) {
  const V3f colour = texel.material.base_colour / texel.pallor;
  return {colour.x, colour.y, colour.z, texel.opacity};
}

/// How far off the ages between two keys are, as the mean ΔE of the texels.
struct KeyError {
  float mean = 0;  ///< over time
  float worst = 0;
};

/// A few thousand texels, spread over a model, at each of some ages. They tell cheaply how well keys would do.
/// An interval is the numbers of some of the ages, rising: its ends are keys, and timings are found from the rest.
class AgeSurvey {
 public:
  /// `tiles` are the map's, at the textures' sizes.
  AgeSurvey(const TexelMaker::Model& model, const std::vector<Tile>& tiles);

  /// Returns the number of the age.
  std::size_t add(double years, const TextureBaker& baker);

  double years(std::size_t age) const { return years_[age]; }
  /// The mean ΔE between two ages.
  float difference(std::size_t first, std::size_t second) const;

  std::vector<float> times(std::span<const std::size_t> interval) const;
  /// That of the texels that change too little to have their own.
  Timing usual_timing(std::span<const std::size_t> interval) const;
  KeyError error(std::span<const std::size_t> interval) const;

 private:
  std::vector<SurfacePatch> patches_;
  std::vector<double> years_;
  std::vector<std::vector<V4f>> looks_;  ///< by age
};

}  // namespace patina
