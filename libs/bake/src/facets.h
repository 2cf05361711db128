#pragma once

#include "probe.h"

namespace patina {

/// A probe that is smaller than a mesh's polygons feels each of their edges. Where the normals say that the surface is
/// smooth, this puts their curvature in the place of the probe's. Hard edges, rims and creases keep theirs.
void smooth_out_facets(const Baking& baking, const Probe& probe, std::span<float> curvature);

}  // namespace patina
