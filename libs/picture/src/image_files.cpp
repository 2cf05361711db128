#include "patina/picture/image_files.h"

#include "formats.h"
#include "patina/core/error.h"
#include "patina/core/files.h"

namespace patina {
namespace {

constexpr std::string_view png_signature = "\x89PNG";
constexpr std::string_view exr_signature = "\x76\x2f\x31\x01";

Image decode_by_signature(std::string_view bytes) {
  if (bytes.empty()) fail("the file is empty");
  if (bytes.starts_with(png_signature)) return decode_png(bytes);
  if (bytes.starts_with(exr_signature)) return decode_exr(bytes);
  if (bytes.starts_with("\xff\xd8")) return decode_jpeg(bytes);
  if (bytes.starts_with("#?")) return decode_radiance(bytes);
  if (bytes.starts_with("II") || bytes.starts_with("MM")) return decode_tiff(bytes);
  if (looks_like_targa(bytes)) return decode_targa(bytes);
  fail("its format is unknown; save it as PNG, JPEG, TIFF, TGA, HDR or EXR");
}

}  // namespace

Image decode_image(std::string_view bytes, const std::string& name) {
  try {
    Image image = decode_by_signature(bytes);
    if (image.is_linear && !std::ranges::all_of(image.values, [](float value) { return std::isfinite(value); })) {
      fail("a pixel is infinite or not a number; clamp its values");
    }
    return image;
  } catch (const Error& error) {
    fail("{}: can't read the image: {}", name, error.what());
  }
}

Image read_image(const std::filesystem::path& file, Journal& journal) {
  return decode_image(read_file(file, journal), file.string());
}

ImageNotes read_image_notes(const std::filesystem::path& file) {
  try {
    Journal unrecorded;
    const std::string bytes = read_file(file, unrecorded);
    return bytes.starts_with(png_signature) ? png_notes(bytes) : exr_notes(bytes);
  } catch (const Error&) {
    return {};
  }
}

void write_png(const std::filesystem::path& file, const Image& image, BitDepth depth, Journal& journal) {
  write_file(file, encode_png(image, depth), journal);
}

}  // namespace patina
