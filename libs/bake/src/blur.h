#pragma once

#include "baking.h"

namespace patina {

/// It is called in parallel. `parity` is 0 and 1 like a chequerboard, so that neighbours can each do half of the work.
using SiteMeasure = std::function<float(Site site, int parity)>;

/// Each site's mean of `measure` over the surface within `radius_m`, in space, so that charts leave no trace. Only
/// sites about half a radius apart are measured. The far side of a sheet doesn't count, and sites that are `left_out`
/// don't count and get 0.
std::vector<float> blur_over_surface(const Baking& baking, const SiteMeasure& measure,
                                     std::span<const std::uint8_t> left_out, float radius_m);

/// How far such a mean of the normals is from each site's own.
std::vector<float> stray_of_normals(const Baking& baking, std::span<const std::uint8_t> left_out, float radius_m);

}  // namespace patina
