#pragma once

#include "patina/render/picture.h"

namespace patina {

/// Throws if this build has no denoiser, and says how to get one.
void require_denoiser();

void denoise(Image& colour, const Passes& guides);

}  // namespace patina
