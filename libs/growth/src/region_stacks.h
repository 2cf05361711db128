#pragma once

#include "stack_planner.h"

// A part has one stack, and its painted regions have recipes of their own. Each region grows its own stack on its own
// sites, and the part's stack then has the layers of them all, in an order that shows each as it would be alone.
namespace patina {

/// Of the names of a region's layers and marks.
inline std::string region_prefix(const std::string& region) {
  return region + "-";
}

/// Leaves in a part's stack what is its own, and in its `regions` only theirs.
void separate_regions(Stack& stack);

/// The other way. It adds the layers that stand for the regions' bases and for the asset's own material.
void combine_regions(Stack& stack, Catalogue& catalogue);

/// Gives those layers their thicknesses. The map has the regions' channels.
void fill_region_layers(ThicknessMap& map, const SurfaceMap& surface);

}  // namespace patina
