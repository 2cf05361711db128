#pragma once

#include "patina/picture/image.h"

// The built-in environments, as latitude-longitude maps for a camera on the +Z side. They are artistic. Each lights a
// white level surface to about 1, and has bright and dark shapes for bare metal to reflect.
namespace patina {

/// Angles are in radians; `orbit` runs from +Z towards +X.
struct Sun {
  float orbit = 0;
  float elevation = 0;
  float diameter = 0;
};

/// A hazy sun, clouds, and a dark line of trees.
Image sky_map(const Sun& sun);

/// Soft boxes in a dim room.
Image studio_map();

}  // namespace patina
