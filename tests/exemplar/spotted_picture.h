#pragma once

#include "patina/core/random.h"
#include "patina/picture/image.h"

namespace patina::test {

inline const V3f spotted_paint(0.25F, 0.42F, 0.5F);
inline const V3f spotted_rust(0.13F, 0.04F, 0.012F);

/// Paint with round wounds, each with a stain below it, in sRGB. It does not tile. `light` multiplies its right edge.
inline Image spotted_picture(int side = 192, float light = 1, const V3f& paint = spotted_paint,
                             const V3f& rust = spotted_rust) {
  Image shares(side, side, 1);
  for (int wound = 0; wound < side * side / 420; ++wound) {
    const V2f centre = V2f(random_unit(5, wound), random_unit(6, wound)) * side;
    const float radius = 2 + 5 * square(random_unit(7, wound));
    for (int y = std::max<int>(centre.y - 8, 0); y < std::min<int>(centre.y + 26, side); ++y) {
      for (int x = std::max<int>(centre.x - 8, 0); x < std::min<int>(centre.x + 8, side); ++x) {
        const V2f offset = V2f(x, y) - centre;
        const float stain = offset.y > 0 && std::abs(offset.x) < 0.6F * radius ? 0.4F * (1 - offset.y / 26) : 0;
        *shares.at(x, y) = std::max({*shares.at(x, y), saturate(radius - offset.length()), stain});
      }
    }
  }
  Image picture(side, side, 3);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float share = *shares.at(x, y);
      const float shade =
          mix(1.0F, light, static_cast<float>(x) / side) * (1 + (0.04F + 0.3F * share) * (random_unit(8, x, y) - 0.5F));
      for (int c = 0; c < 3; ++c) picture.at(x, y)[c] = srgb_from_linear(mix(paint[c], rust[c], share) * shade);
    }
  }
  return picture;
}

}  // namespace patina::test
