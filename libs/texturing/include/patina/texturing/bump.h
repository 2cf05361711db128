#pragma once

#include "patina/picture/image.h"

namespace patina {

/// Whether an image has no hue to speak of, so that in a bump slot it holds heights and not normals.
bool is_grey(const Image& image);

/// A file doesn't say how high its white stands over its black, so that is taken as this share of the image's width.
inline constexpr float bump_height = 1.0F / 256;

/// A tangent-space normal texture, green up.
Image normals_from_heights(const Image& heights);

}  // namespace patina
