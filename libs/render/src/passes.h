#pragma once

#include "look.h"
#include "patina/render/picture.h"
#include "shot.h"

namespace patina {

/// From one packet of camera rays a pixel. The ground and the backdrop are in no pass.
Passes trace_passes(const Shot& shot, const Look& look, const ThicknessMap& thickness);

}  // namespace patina
