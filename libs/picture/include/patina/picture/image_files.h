#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "patina/core/journal.h"
#include "patina/picture/image.h"

// No curve is applied on the way in or out, and equal pixels give equal bytes.
namespace patina {

/// Reads what OpenImageIO does, with the alpha of integer formats straight, and a cube map as latitude and longitude.
/// `name` starts any error's message.
Image decode_image(std::string_view bytes, const std::string& name);
Image read_image(const std::filesystem::path& file, Journal& journal);
/// The width and the height, from its header alone; 0 if that can't be read.
Imath::V2i decode_image_size(std::string_view bytes, const std::string& name);

/// Turned upright as its EXIF says. No viewer of models does that to a texture.
Image read_photograph(const std::filesystem::path& file, Journal& journal);

/// Short texts that a picture carries in its header.
using ImageNotes = std::map<std::string, std::string>;

enum class BitDepth { eight, sixteen };

/// Values are clamped to 0..1 and rounded.
std::string encode_png(const Image& image, BitDepth depth = BitDepth::eight, const ImageNotes& notes = {});
void write_png(const std::filesystem::path& file, const Image& image, BitDepth depth, Journal& journal);

enum class Primaries { rec709, acescg };

/// Some channels of an EXR file, which are those of one image.
struct ExrLayer {
  const Image* image = nullptr;
  std::vector<std::string> names;  ///< one a channel, such as "R" or "albedo.R"
  bool is_half = false;
};

/// All layers have one size. The compression is lossless.
std::string encode_exr(const std::vector<ExrLayer>& layers, Primaries primaries = Primaries::rec709,
                       const ImageNotes& notes = {});

}  // namespace patina
