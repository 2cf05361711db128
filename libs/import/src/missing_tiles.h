#pragma once

#include "patina/core/journal.h"
#include "patina/mesh/mesh.h"

namespace patina {

/// Names each tile of a UDIM set that has faces on it and no file. A set may be sparse on purpose, so it is a warning.
void warn_of_missing_tiles(const Mesh& mesh, const std::string& mesh_name, Journal& journal);

}  // namespace patina
