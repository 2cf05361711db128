#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "patina/core/vectors.h"

namespace patina {

struct ObjNotes {
  V3d offset{0};                            ///< to add, to get the file's coordinates back
  std::vector<std::string> material_files;  ///< what follows each `mtllib`
};

/// Checks an OBJ file's vertices and faces, so that a fault is named with its line, and rewrites what Assimp would
/// misread. A far-off model is moved to the origin, and Assimp is kept from the material files.
ObjNotes mend_obj(std::string& text, const std::filesystem::path& file);

}  // namespace patina
