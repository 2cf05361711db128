#pragma once

#include "patina/exemplar/exemplar_ages.h"
#include "shaded_surface.h"

namespace patina {

/// How far each site of some parts has weathered, from 0 to 1; `exemplars` has null for the other parts. It goes by
/// what any recipe leaves: the share of a coat that has failed, how far the layers that have grown hide what was
/// there, and the loss. Marks count by their doses, so that their own outlines don't show in it.
std::vector<float> weathering_degrees(const SurfaceShader::Surface& surface,
                                      std::span<const ExemplarAges* const> exemplars);

}  // namespace patina
