#pragma once

#include "patina/interchange/exporter.h"

namespace patina {

/// The bytes of a .vdb file with a grid for each layer's thickness and one for the loss, in micrometres.
std::string encode_thickness_volume(const SurfaceMap& surface, const ThicknessMap& thickness,
                                    const ExportOptions& options, const ExportTarget& target, Journal& journal);

}  // namespace patina
