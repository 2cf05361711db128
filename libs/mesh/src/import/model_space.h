#pragma once

#include "source_file.h"

namespace patina {

/// The transform that turns the file's up to +Y, scales it to metres and brings a far-off model to the origin. Notices
/// give the size, the axis and the shift.
Imath::M44d choose_model_space(const SourceFile& source, const std::vector<Placement>& ageing,
                               const ImportOptions& options, Journal& journal);

}  // namespace patina
