#pragma once

#include "patina/render/picture.h"
#include "shot.h"
#include "skin.h"

namespace patina {

/// From one packet of camera rays a pixel. The ground and the backdrop are in no pass.
Passes trace_passes(const Shot& shot, const Skin& skin, const ThicknessMap& thickness);

}  // namespace patina
