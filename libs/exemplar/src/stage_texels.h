#pragma once

#include "patina/exemplar/exemplar_ages.h"

namespace patina {

using TexelGrid = PixelGrid<ExemplarAges::TexelOf<std::uint8_t>>;

/// About how many steps of `ExemplarAges::order` make its deviation.
inline constexpr float order_deviation = 26;

/// The exemplar's finest level. `stage_count` gets how many of its covers differ.
TexelGrid stage_texels(const Exemplar& exemplar, const ExemplarPeriods& periods, int& stage_count);

/// The next coarser level.
TexelGrid halved_texels(const TexelGrid& fine);

}  // namespace patina
