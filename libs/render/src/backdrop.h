#pragma once

#include "shot.h"

namespace patina {

/// What the picture would show with no model there, but for its stain.
Image paint_backdrop(const Shot& shot);

}  // namespace patina
