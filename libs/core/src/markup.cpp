#include "patina/core/markup.h"

#include <array>
#include <cstdint>

namespace patina {

std::string markup_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const std::size_t markup = std::string_view("&<>\"'").find(letter);
    if (markup != std::string_view::npos) {
      escaped += std::array{"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"}[markup];
    } else {
      escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
  }
  return escaped;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::string_view group = bytes.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < group.size(); ++i) bits |= static_cast<unsigned char>(group[i]) << (16 - 8 * i);
    for (std::size_t i = 0; i <= group.size(); ++i) text[first / 3 * 4 + i] = digits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

}  // namespace patina
