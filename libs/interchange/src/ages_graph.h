#pragma once

#include "open_pbr_graph.h"

namespace patina {

/// The material that blends the keys of these ages, by the geometry's properties `patina_years` and `patina_seed`.
OpenPbrGraph ages_graph(std::span<const double> years, double size, bool has_opacity);

/// The MaterialX elements that define the two nodes of our own that it uses.
std::string ages_definitions();

}  // namespace patina
