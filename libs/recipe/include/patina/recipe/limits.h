#pragma once

#include <cstddef>

namespace patina {

inline constexpr double max_years = 10'000;
inline constexpr std::size_t max_steps = 256;
inline constexpr std::size_t max_include_depth = 16;

}  // namespace patina
