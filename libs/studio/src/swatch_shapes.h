#pragma once

#include "patina/mesh/mesh.h"

// Each is one part with its own UVs, about 10 cm high, standing on y = 0.
namespace patina {

Mesh swatch_ball();

/// A sheet that goes from a level top, over a bend, down an upright face: a roof and a wall in one.
Mesh swatch_strip();

}  // namespace patina
