#pragma once

#include <filesystem>
#include <string>

#include "patina/core/vectors.h"

namespace patina {

/// Checks an OBJ file's vertices and faces, so that a fault is named with its line, and rewrites what Assimp would
/// misread. A far-off model is moved to the origin: this returns what to add to get the file's coordinates back.
V3d mend_obj(std::string& text, const std::filesystem::path& file);

}  // namespace patina
