#pragma once

#include "patina/shading/evaluator.h"

namespace patina {

/// A stain counts where it changes the colour by this ΔE76, which can just be seen.
inline constexpr float least_stain = 2.3F;

/// The indices of the layers that are stains, by material, such as "rust-stain".
std::map<std::string, std::vector<std::size_t>> stain_layers(const ThicknessMap& map);

/// At each of the sites, the ΔE76 between the map and the same without these layers.
std::vector<float> stain_strengths(const Evaluator& evaluator, const SurfaceMap& surface, const ThicknessMap& map,
                                   std::span<const std::size_t> layers, std::span<const Site> sites);

}  // namespace patina
