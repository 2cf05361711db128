#pragma once

#include <vector>

#include "patina/shading/appearance.h"

namespace patina {

/// `base` is null for an asset's own material. The first lobe is the base's.
Palette make_palette(const Material* base, const std::vector<Material>& layers);

/// Where a palette has this lobe, or the nearest that it had room for.
std::size_t palette_slot(const Palette& palette, const DiffuseLobe& lobe);

}  // namespace patina
