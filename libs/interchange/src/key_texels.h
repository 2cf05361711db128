#pragma once

#include "texture_baker.h"
#include "timing.h"

namespace patina {

/// One texel at the age of a key, in 8 bits a number.
struct KeyTexel {
  std::array<std::uint8_t, 4> colour;   ///< sRGB, and the opacity
  std::array<std::uint8_t, 3> surface;  ///< the sheen, the roughness and the metalness
  std::array<std::uint8_t, 3> normal;
  std::uint8_t occlusion;
  std::uint8_t pallor;  ///< 128 is a factor of 1
  /// Of its change from the key before: the mean time, and half the length of the ramp.
  std::uint8_t mean_time;
  std::uint8_t half_ramp;
};

/// The texels of each tile.
using KeyTexels = std::vector<std::vector<KeyTexel>>;

/// The ages from one key to the next, both included.
struct KeyInterval {
  std::vector<TextureBaker*> bakers;
  std::vector<float> times;  ///< from 0 to 1
  Timing usual;              ///< of texels that change little
};

/// Shades the interval's last age, and finds when each texel changes from `earlier`. The first key has no earlier one,
/// and an interval of one age.
KeyTexels shade_key(const TexelMaker::Model& model, const std::vector<Tile>& tiles, const KeyInterval& interval,
                    const KeyTexels* earlier);

}  // namespace patina
