#pragma once

#include "patina/pipeline/grow.h"
#include "patina/pipeline/preprocess.h"
#include "patina/pipeline/render.h"

// What the commands that run every stage have in common.
namespace patina {

/// Takes out the stages' flags that mean nothing in a whole run.
void drop_flags(Parameters& p, std::initializer_list<std::string_view> names);

/// Takes out the flags of rendering that mean nothing in one PNG.
void drop_sequence_flags(Parameters& p);

/// Call it before the growth's flags are declared, which have the climate for both.
void declare_bake_without_climate(Parameters& p, PreprocessJob& preprocess);

/// Bakes in the climate that the growth has, unless the bake has one of its own.
PreparedSurface bake_for_growth(Asset asset, PreprocessJob preprocess, const GrowJob& grow, Journal& journal);

/// Throws for what would otherwise fail only after the bake.
void check_before_baking(const BakeOptions& bake, const GrowJob& grow, const RenderOptions& render, Journal& journal);

/// Throws for a growth that would fail on this asset after the bake, and spares the parts that it leaves alone.
/// Returns the recipe's own age.
double plan_growth(Asset& asset, const GrowthOptions& options, const Timeline& timeline, Journal& journal);

/// Throws if `surface_file` is the surface map of another mesh than this one, edited since or not.
void check_same_mesh(const std::filesystem::path& surface_file, const std::filesystem::path& mesh);

void declare_overwrite(Parameters& p, bool& overwrite);

}  // namespace patina
