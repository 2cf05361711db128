#pragma once

#include "patina/core/text.h"
#include "patina/mesh/mesh.h"
#include "patina/picture/image.h"

namespace patina {

/// Corrects what an image's file says of its colours by what the asset says. Painting programs put the colour space in
/// a floating-point file's name, and not in its header.
inline void apply_stated_colours(const SourceTexture& texture, Image& image) {
  const bool is_named_so = texture.colours == TextureColours::unstated && image.is_linear &&
                           lower_case(texture.name).find("acescg") != std::string::npos;
  if (texture.colours == TextureColours::acescg || is_named_so) {
    // From AP1, with white adapted by Bradford's transform.
    image.to_rec709 = {1.7050510F,  -0.1302564F, -0.0240034F, -0.6217921F, 1.1408047F,
                       -0.1289690F, -0.0832589F, -0.0105483F, 1.1529724F};
  }
  if (texture.colours == TextureColours::unstated) return;
  image.is_linear = true;
  image.is_eight_bit = false;
}

}  // namespace patina
