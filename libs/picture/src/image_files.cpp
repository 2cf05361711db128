#include "patina/picture/image_files.h"

#include "patina/core/error.h"
#include "patina/core/files.h"
#include "patina/core/modules.h"
#include "patina/picture/reader_loading.h"
#include "reader_module.h"

namespace patina {
namespace {

decltype(&patina_read_image) image_reader() {
  static const auto read = module_function<decltype(patina_read_image)>("image_reader", "patina_read_image");
  return read;
}

Image decode_by_module(std::string_view bytes, const std::string& name, bool heeds_exif) {
  const auto read = image_reader();
  try {
    if (bytes.empty()) fail("the file is empty");
    Image image;
    read(bytes, extension_of(name), heeds_exif, check_image_size, image);
    if (image.is_linear && !std::ranges::all_of(image.values, [](float value) { return std::isfinite(value); })) {
      fail("a pixel is infinite or not a number; clamp its values");
    }
    return image;
  } catch (const std::runtime_error& error) {
    fail("{}: can't read the image: {}", name, error.what());
  }
}

}  // namespace

void load_image_reader() {
  image_reader();
}

Image decode_image(std::string_view bytes, const std::string& name) {
  return decode_by_module(bytes, name, false);
}

Imath::V2i decode_image_size(std::string_view bytes, const std::string& name) {
  const auto read = image_reader();
  Imath::V2i size(0);
  const auto stop = [&](int width, int height, int /*channels*/) {
    size = {width, height};
    fail("only its size is wanted");
  };
  try {
    Image unread;
    read(bytes, extension_of(name), false, stop, unread);
  } catch (const std::runtime_error&) {
    return size;
  }
  return size;
}

Image read_photograph(const std::filesystem::path& file, Journal& journal) {
  return decode_by_module(read_file(file, journal), file.string(), true);
}

Image read_image(const std::filesystem::path& file, Journal& journal) {
  return decode_image(read_file(file, journal), file.string());
}

std::unique_ptr<TextureCache> make_texture_cache() {
  return std::unique_ptr<TextureCache>(
      module_function<decltype(patina_new_texture_cache)>("image_reader", "patina_new_texture_cache")());
}

void write_png(const std::filesystem::path& file, const Image& image, BitDepth depth, Journal& journal) {
  write_file(file, encode_png(image, depth), journal);
}

}  // namespace patina
