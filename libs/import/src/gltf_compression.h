#pragma once

#include "patina/scene/scene.h"

// Each replaces what an extension has compressed by plain data, and takes the extension out of the document.
namespace patina {

void decompress_meshopt(Scene& scene);
void decompress_draco(Scene& scene);

}  // namespace patina
