#pragma once

#include <span>

#include "patina/optics/pattern_kind.h"
#include "patina/patterns/microstructure.h"

namespace patina {

void draw_octaves(std::span<const Imath::M44f> to_lattices, std::uint32_t key, MicroPatches& patches);

StampMean mean_stamp(const PatternKind& kind);

/// `marked` is what the feature's marks cover, if it has any.
void draw_feature(const KeyedFeature& keyed, const MicroPatches& patches, const ZoneShare& marked, DrawnFeature& drawn);

/// How much of each patch has the noise above the level that it passes on `share` of the surface.
Lanes share_above(const OctaveBlend& noise, const MicroPatches& patches, const Lanes& share);

}  // namespace patina
