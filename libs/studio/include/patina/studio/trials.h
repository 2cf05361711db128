#pragma once

#include "patina/pipeline/preprocess.h"

// What makes it cheap to try many looks on one surface.
namespace patina {

/// The bake's flags, for a command that takes a mesh or a map. The climate's flags are left to the growth.
void declare_trial_bake(Parameters& p, PreprocessJob& bake);

/// A surface map with its mesh; or a mesh, which is baked in `climate`, and at 512 x 512 unless `bake` says otherwise.
/// Throws if `bake` has options for a map, which is baked already.
PreparedSurface load_or_bake_surface(const std::filesystem::path& file, PreprocessJob bake,
                                     const ClimateChoice& climate, Journal& journal);

/// The same surface on fewer texels, if it has many more than `sites`. It fits the same mesh, and grows the same marks.
SurfaceMap coarsened(const PreparedSurface& surface, std::size_t sites);

}  // namespace patina
