#pragma once

#include <pxr/base/gf/matrix3f.h>

#include <optional>

#include "shader_inputs.h"

namespace patina {

/// What a node does to the UVs that it is fed, as `uv * transform`.
struct UvPlacement {
  GfMatrix3f transform;
  const char* input;  ///< that takes the UVs
};

/// Of an image, or of a node that moves, turns or scales UVs by constants. Nothing for any other.
std::optional<UvPlacement> uv_placement(const ShaderInputs& node);

}  // namespace patina
