#pragma once

#include <OpenImageIO/imageio.h>

#include "patina/picture/image.h"

// What the decoder and the texture cache both ask of OpenImageIO.
namespace patina {

/// Call it before anything else. Patina has threads of its own.
void set_up_oiio();

/// With these, colours are given as they are stored, and not multiplied by alpha.
OIIO::ImageSpec reading_hints();

/// Sets what a header says of the pixels' depth, colours and alpha. The image has its count of channels already.
void note_format(const OIIO::ImageInput& input, Image& image);

/// One line of an error's text, which may be empty.
std::string short_cause(const std::string& error);

}  // namespace patina
