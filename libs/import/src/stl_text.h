#pragma once

#include <string>

#include "patina/core/vectors.h"

namespace patina {

/// Rewrites what Assimp would misread in a text STL, and leaves a binary one as it is. A far-off model is moved to the
/// origin: it returns what to add, to get the file's coordinates back.
V3d mend_stl(std::string& bytes);

}  // namespace patina
