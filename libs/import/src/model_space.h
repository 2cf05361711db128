#pragma once

#include "placements.h"

namespace patina {

/// From the file's coordinates to metres with +Y up, by the unit and the axis that it declares.
Imath::M44d source_to_declared(const SourceFile& source);

/// Sets the mesh's transforms and its detail scale. Model space has the file's up as +Y, is in metres, and has a
/// far-off model at the origin. Notices give the size, the axis and the shift, and a warning says if the size is
/// doubted.
void choose_model_space(const SourceFile& source, const std::vector<Placement>& ageing, const ImportOptions& options,
                        Mesh& mesh, Journal& journal);

}  // namespace patina
