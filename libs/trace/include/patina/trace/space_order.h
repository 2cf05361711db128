#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

/// The numbers below `count`, in the order of a k-d tree's leaves: from 16 up, each aligned run of a power of two is
/// compact in space.
std::vector<std::uint32_t> space_order(std::size_t count, const std::function<V3f(std::size_t item)>& position);

}  // namespace patina
