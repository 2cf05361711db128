#pragma once

#include <cstdint>
#include <span>

namespace patina {

/// For each key, a count drawn from the Poisson distribution whose mean is `scale` times its weight. `sweep` tells one
/// draw from another. Counts with a mean past 30 come from the normal distribution.
void draw_poisson(std::span<const std::uint32_t> keys, std::uint32_t sweep, const float* weights, float scale,
                  float* counts);

}  // namespace patina
