// Truevision TGA 2.0 in grey, BGR or BGRA, flat or in runs.
#include <cstdint>

#include "formats.h"
#include "patina/core/error.h"

namespace patina {
namespace {

constexpr std::size_t targa_header_size = 18;

int byte_at(std::string_view bytes, std::size_t offset) {
  if (offset >= bytes.size()) throw Error(ends_early);
  return static_cast<std::uint8_t>(bytes[offset]);
}

}  // namespace

bool looks_like_targa(std::string_view bytes) {
  if (bytes.size() < targa_header_size || bytes[1] != 0) return false;
  const int kind = byte_at(bytes, 2) & ~8;
  const int bits = byte_at(bytes, 16);
  return (kind == 2 && (bits == 24 || bits == 32)) || (kind == 3 && bits == 8);
}

Image decode_targa(std::string_view bytes) {
  const auto word_at = [&](std::size_t offset) { return byte_at(bytes, offset) + 256 * byte_at(bytes, offset + 1); };
  // Before the pixels are allocated. A run gives up to 128 of them for two bytes or more.
  if (static_cast<std::size_t>(word_at(12)) * word_at(14) > 64 * bytes.size()) throw Error(ends_early);
  Image image(word_at(12), word_at(14), byte_at(bytes, 16) / 8);
  const bool has_runs = (byte_at(bytes, 2) & 8) != 0;
  const bool from_top = (byte_at(bytes, 17) & 32) != 0;

  std::size_t offset = targa_header_size + byte_at(bytes, 0);
  int packet_left = 0;
  bool is_run = false;
  for (int row = 0; row < image.height; ++row) {
    for (int x = 0; x < image.width; ++x) {
      if (has_runs && packet_left == 0) {
        const int code = byte_at(bytes, offset++);
        is_run = code >= 128;
        packet_left = code % 128 + 1;
      }
      float* pixel = image.at(x, from_top ? row : image.height - 1 - row);
      for (int channel = 0; channel < image.channels; ++channel) {
        pixel[channel] = byte_at(bytes, offset + channel) / 255.0F;
      }
      if (image.channels >= 3) std::swap(pixel[0], pixel[2]);
      if (--packet_left == 0 || !is_run) offset += image.channels;
    }
  }
  return image;
}

}  // namespace patina
