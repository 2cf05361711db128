#pragma once

#include "patina/exemplar/learning.h"

namespace patina {

/// Where a pixel's colour lies in a space that is much like L*a*b*, and quick to reach. Lightness counts for less,
/// since a photograph's is the least sure.
inline V3f opponent_colour(const ExemplarPixel& pixel) {
  const V3f roots(pixel[ExemplarPixel::red], pixel[ExemplarPixel::green], pixel[ExemplarPixel::blue]);
  return V3f(roots.dot({0.07F, 0.15F, 0.02F}), roots.dot({0.38F, -0.5F, 0.12F}), roots.dot({0.12F, 0.35F, -0.47F}));
}

/// Multiplies the colours by a smooth factor, so that each end is as light in one place as in another.
void even_light(PixelGrid<ExemplarPixel>& pixels);

/// Finds the two ends, and gives each pixel its tone. Throws if the picture is flat.
void learn_tones(LearntExemplar& learnt, const SoundEnd& sound, Weathering weathering);

}  // namespace patina
