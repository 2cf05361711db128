#pragma once

#include <cstdint>
#include <memory>

#include "patina/core/vectors.h"

namespace patina {

struct PatternKind;

/// One pattern of a material's microstructure. It only shares the material out: over a wide patch it changes nothing.
/// Its effects are shares of the mean, inside a mark or at one standard deviation of a noise.
struct MicroFeature {
  std::shared_ptr<const PatternKind> kind;
  std::uint32_t kind_key = 0;  ///< of the kind's name
  float size_m = 0.001F;
  float height_um = 0;
  float cover = 0.3F;       ///< the share of the surface that it takes; of sparse marks, a share of the most that fit
  float clustering = 0.5F;  ///< 0 if it is the same everywhere
  V3f contrast{0};          ///< in red, green and blue
  V3f hue{0};               ///< a second such change, which is independent of the first
  float roughness = 0;
  float thickness = 0;      ///< of a layer
  float holds = 0;          ///< the change in the thickness of the deposits that lie on it
  bool near_holes = false;  ///< it shows only where marks are about to break the layer
};

}  // namespace patina
