#include "patina/picture/lettering.h"

#include <freetype/freetype.h>

#include <bit>
#include <memory>

#include "patina/core/error.h"

// The font's file is found when building and becomes part of the library, so that lettering needs no file at run time.
asm(".pushsection .rodata\n"
    ".local patina_font_begin, patina_font_end\n"
    "patina_font_begin: .incbin \"" PATINA_FONT
    "\"\n"
    "patina_font_end:\n"
    ".popsection");
extern "C" [[gnu::visibility("hidden")]] const FT_Byte patina_font_begin[], patina_font_end[];

namespace patina {
namespace {

/// Removes the first character of UTF-8 text, and returns its number.
char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const int ones = std::countl_one(lead);
  const std::size_t length = std::clamp<std::size_t>(ones, 1, text.size());
  char32_t character = lead & (0x7fU >> ones);
  for (std::size_t i = 1; i < length; ++i) character = character << 6 | (text[i] & 0x3fU);
  text.remove_prefix(length);
  return character;
}

/// Calls `visit(glyph, pen)` for each character's bitmap, and returns the line's width.
template <class Visit>
int set_line(std::string_view text, int size, const Visit& visit) {
  FT_Library library = nullptr;
  FT_Init_FreeType(&library);
  const std::unique_ptr<FT_LibraryRec_, FT_Error (*)(FT_Library)> owner(library, FT_Done_FreeType);
  FT_Face face = nullptr;
  if (FT_New_Memory_Face(library, patina_font_begin, patina_font_end - patina_font_begin, 0, &face) != 0 ||
      FT_Set_Pixel_Sizes(face, 0, size) != 0) {
    fail("can't set text at a size of {} pixels", size);
  }
  int pen = 0;
  while (!text.empty()) {
    if (FT_Load_Char(face, take_character(text), FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) continue;
    visit(*face->glyph, pen);
    pen += static_cast<int>((face->glyph->advance.x + 32) / 64);
  }
  return pen;
}

void blend_ink(Image& image, int x, int y, const V3f& colour, float coverage) {
  if (x < 0 || y < 0 || x >= image.width || y >= image.height) return;
  const int colours = image.channels < 3 ? 1 : 3;
  float* pixel = image.at(x, y);
  for (int c = 0; c < image.channels; ++c) pixel[c] = mix(pixel[c], c < colours ? colour[c] : 1.0F, coverage);
}

}  // namespace

int text_width(std::string_view text, int size) {
  return set_line(text, size, [](const FT_GlyphSlotRec&, int) {});
}

void draw_text(Image& image, std::string_view text, int left, int baseline, int size, const V3f& colour) {
  set_line(text, size, [&](const FT_GlyphSlotRec& glyph, int pen) {
    for (int row = 0; row < static_cast<int>(glyph.bitmap.rows); ++row) {
      for (int column = 0; column < static_cast<int>(glyph.bitmap.width); ++column) {
        blend_ink(image, left + pen + glyph.bitmap_left + column, baseline - glyph.bitmap_top + row, colour,
                  glyph.bitmap.buffer[row * glyph.bitmap.pitch + column] / 255.0F);
      }
    }
  });
}

}  // namespace patina
