#pragma once

#include <functional>

#include "patina/picture/texture_cache.h"

// OpenImageIO takes 0.3 s to load, so the code that calls it is a module, which is loaded for the first image read.
namespace patina {

/// `check(width, height, channels)` throws if the image is too large. Any other fault is a std::runtime_error.
extern "C" void patina_read_image(std::string_view bytes, const std::string& extension, bool heeds_exif,
                                  const std::function<void(int, int, int)>& check, Image& image);

/// The caller owns it.
extern "C" TextureCache* patina_new_texture_cache();

}  // namespace patina
