#pragma once

#include "patina/patterns/piece_layout.h"
#include "patina/patterns/pieces.h"

namespace patina {

/// What a layout does to the colour of a base. The base's own colour stays the mean of its pieces and their mortar.
struct PieceTint {
  const PieceDetail& detail;
  std::array<Lanes, 3> tint;

  PieceTint(const PieceDetail& pieces, const LayoutPattern& pattern, const V3f& base_colour)
      : detail(pieces), tint(pieces.tint) {
    const std::optional<Colour>& mortar = pattern.layout().joint_colour;
    if (!mortar) return;
    const float share = pattern.mortar_share();
    for (int c = 0; c < 3; ++c) {
      // A dark base can't make up for pale mortar, which then gives way.
      const float joints = std::min(mortar->rgb[c] / (base_colour[c] + 1e-4F), 0.6F / (share + 1e-4F));
      const Lanes faces = blend(1, (1 - share * joints) / (1 - share), pieces.built);
      tint[c] = blend(tint[c] * faces, pieces.mortar_shade * joints, pieces.mortar);
    }
  }
};

}  // namespace patina
