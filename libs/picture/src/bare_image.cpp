#include "patina/picture/bare_image.h"

#include <algorithm>
#include <array>

#include "patina/picture/image_files.h"

namespace patina {
namespace {

std::size_t big_endian(std::string_view bytes) {
  std::size_t number = 0;
  for (const unsigned char byte : bytes) number = number << 8 | byte;
  return number;
}

/// The chunks that hold pixels, and those of a few numbers that say how to show them.
std::string bare_png(std::string_view png) {
  constexpr std::array kept{"IHDR", "PLTE", "tRNS", "IDAT", "IEND", "sRGB", "gAMA", "cHRM", "pHYs"};
  constexpr std::size_t signature = 8;
  constexpr std::size_t frame = 12;  // the length, the type and the checksum
  std::string bare(png.substr(0, signature));
  for (png.remove_prefix(signature); png.size() >= frame;) {
    const std::string_view chunk = png.substr(0, frame + big_endian(png.substr(0, 4)));
    const std::string_view type = chunk.substr(4, 4);
    if (std::ranges::find(kept, type) != kept.end()) bare += chunk;
    if (type == "IEND") break;
    png.remove_prefix(chunk.size());
  }
  return bare;
}

/// Without comments and application segments, but for the two short ones that say what the colours are.
std::string bare_jpeg(std::string_view jpeg) {
  constexpr unsigned char end_of_image = 0xd9;
  constexpr unsigned char start_of_scan = 0xda;
  constexpr unsigned char comment = 0xfe;
  constexpr std::size_t longest_colour_segment = 18;
  std::string bare(jpeg.substr(0, 2));
  bool is_in_scan = false;
  for (std::size_t at = 2; at + 1 < jpeg.size();) {
    const auto marker = static_cast<unsigned char>(jpeg[at + 1]);
    const bool is_restart = marker >= 0xd0 && marker <= 0xd7;
    if (jpeg[at] != '\xff' || marker == 0 || marker == 0xff || is_restart) {
      if (is_in_scan) bare += jpeg[at];
      ++at;
      continue;
    }
    if (marker == end_of_image) break;
    const std::string_view segment = jpeg.substr(at, 2 + big_endian(jpeg.substr(at + 2, 2)));
    const bool states_colours = (marker == 0xe0 || marker == 0xee) && segment.size() <= longest_colour_segment;
    if (states_colours || (marker >> 4 != 0xe && marker != comment)) bare += segment;
    is_in_scan = marker == start_of_scan;
    at += segment.size();
  }
  return bare + "\xff\xd9";
}

}  // namespace

BareImage bare_image(std::string_view bytes, const std::string& name) {
  Image image = decode_image(bytes, name);
  if (bytes.starts_with("\x89PNG")) return {name, bare_png(bytes)};
  if (bytes.starts_with("\xff\xd8\xff")) return {name, bare_jpeg(bytes)};
  std::filesystem::path renamed = name;
  if (!image.is_linear) {
    return {renamed.replace_extension(".png"),
            encode_png(image, image.is_eight_bit ? BitDepth::eight : BitDepth::sixteen)};
  }
  const std::array<std::vector<std::string>, 4> names{{{"Y"}, {"Y", "A"}, {"R", "G", "B"}, {"R", "G", "B", "A"}}};
  for (std::size_t i = 0; i < image.values.size(); i += image.channels) {
    float* pixel = &image.values[i];
    if (image.channels >= 3) *reinterpret_cast<V3f*>(pixel) *= image.to_rec709;
    if (image.channels % 2 != 0 || image.is_premultiplied) continue;
    for (int c = 0; c + 1 < image.channels; ++c) pixel[c] *= pixel[image.channels - 1];
  }
  return {renamed.replace_extension(".exr"), encode_exr({{&image, names.at(image.channels - 1)}})};
}

}  // namespace patina
