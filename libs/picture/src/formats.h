#pragma once

#include "patina/picture/image_files.h"

// Each format's reader throws an Error that gives the cause, to which the caller adds the file's name.
namespace patina {

Image decode_exr(std::string_view bytes);
Image decode_jpeg(std::string_view bytes);
Image decode_png(std::string_view bytes);
Image decode_radiance(std::string_view bytes);
Image decode_targa(std::string_view bytes);
Image decode_tiff(std::string_view bytes);

/// TGA has no signature, so this judges its header.
bool looks_like_targa(std::string_view bytes);

ImageNotes exr_notes(std::string_view bytes);
ImageNotes png_notes(std::string_view bytes);

inline constexpr const char* ends_early = "the file ends early";

}  // namespace patina
