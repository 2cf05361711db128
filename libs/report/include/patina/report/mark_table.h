#pragma once

#include "patina/maps/thickness_map.h"

namespace patina {

/// A row for each mark that covers half a texel or more. docs/detail.md describes the columns.
std::string marks_csv(const SurfaceMap& surface, const ThicknessMap& thickness);

}  // namespace patina
