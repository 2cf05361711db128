#pragma once

#include <string_view>

#include "patina/picture/image.h"

namespace patina {

/// The width in pixels of a line of UTF-8 text, whose font is `size` pixels to the em.
int text_width(std::string_view text, int size);

/// Draws a line of text from column `left` on row `baseline`, over what is there and clipped to the image. `colour` is
/// in the image's own encoding. The font is DejaVu Sans, built into the program; its capitals are 0.73 `size` high.
void draw_text(Image& image, std::string_view text, int left, int baseline, int size, const V3f& colour);

}  // namespace patina
