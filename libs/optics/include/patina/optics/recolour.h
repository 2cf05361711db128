#pragma once

#include "patina/optics/colour.h"
#include "patina/optics/material.h"

namespace patina {

/// The colour that `recoloured` sets: that of a pigment too thick to see through, of a metal seen face on, or of white
/// under a clear coat of its finish thickness.
V3f own_colour(const Material& material);

/// The same material in another colour. It keeps its name, microstructure and finish, and hides its ground at the same
/// thickness. Throws for a clear film, whose colours are interference.
Material recoloured(const Material& material, const V3f& rgb);

/// A material as it is named: "paint", "mine/paint.toml", "paint#b01818", "paint#own", or "#b01818" alone.
struct MaterialName {
  std::string plain;  ///< empty for a colour alone
  std::optional<Colour> colour;
  bool is_own = false;  ///< it takes the asset's own material, where that has one

  explicit MaterialName(std::string_view text);
};

}  // namespace patina
