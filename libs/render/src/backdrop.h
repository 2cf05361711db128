#pragma once

#include "shot.h"

namespace patina {

/// What a pixel would show with no model there.
V3f backdrop_at(const Shot& shot, int x, int y);

}  // namespace patina
