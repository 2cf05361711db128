#pragma once

#include "patina/patterns/piece_layout.h"
#include "patina/patterns/pieces.h"

namespace patina {

/// Draws the pieces in all lanes. The factors of `detail` are not yet divided by their means.
void draw_pieces(const PieceLayout& layout, std::uint32_t key, const LaneVectors& across, const Lanes& face_keys,
                 Patches& patches, PieceDetail& detail);

}  // namespace patina
