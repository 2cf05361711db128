#pragma once

#include "patina/pipeline/grow.h"
#include "patina/pipeline/preprocess.h"
#include "patina/pipeline/render.h"

// What the commands that run every stage have in common.
namespace patina {

/// Takes out the stages' flags that mean nothing in a whole run.
void drop_flags(Parameters& p, std::initializer_list<std::string_view> names);

/// The flags of both, with one --climate and one --rainfall, which are the growth's.
void declare_bake_and_growth(Parameters& p, PreprocessJob& preprocess, GrowJob& grow);

/// Bakes in the climate that the growth has, unless the bake has one of its own.
PreparedSurface bake_for_growth(Asset asset, PreprocessJob preprocess, const GrowJob& grow, Journal& journal);

/// Throws for what would otherwise fail only after the bake.
void check_before_baking(const GrowJob& grow, const RenderOptions& render, Journal& journal);

/// Throws if `surface_file` is the surface map of another mesh than this one, edited since or not.
void check_same_mesh(const std::filesystem::path& surface_file, const std::filesystem::path& mesh);

void declare_overwrite(Parameters& p, bool& overwrite);

}  // namespace patina
