#pragma once

#include "patina/pipeline/grow.h"
#include "patina/pipeline/render.h"

// What the commands that run every stage have in common.
namespace patina {

/// The options, with copper as the recipe if they ask for nothing.
GrowthOptions copper_by_default(GrowthOptions options);

/// Throws for what would otherwise fail only after the bake.
void check_before_baking(const GrowJob& grow, const RenderOptions& render, Journal& journal);

}  // namespace patina
