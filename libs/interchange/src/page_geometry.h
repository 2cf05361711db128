#pragma once

#include "patina/scene/scene.h"

namespace patina {

/// Shrinks a scene's meshes to about a fifth, for our viewer alone. Tangents go, and the rest is rounded to 14 bits and
/// stored as EXT_meshopt_compression has it, but in each view's own bytes. No other code can read the views after this.
void compress_geometry(Scene& scene);

}  // namespace patina
