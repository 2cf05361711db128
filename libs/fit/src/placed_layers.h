#pragma once

#include "patina/optics/colour.h"
#include "patina/pipeline/stages.h"

namespace patina {

/// The layers of `growth` at an age, changed site by site so that they give `colours`, which are base colours. They can
/// be grown further. A site that has no colour is as the growth leaves it.
ThicknessMap placed_layers(Growth& growth, double years, const PreparedSurface& surface,
                           std::span<const std::optional<Lab>> colours, Journal& journal);

}  // namespace patina
