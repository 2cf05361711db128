#pragma once

#include "patina/render/options.h"

namespace patina {

/// What the camera sees first, weighted by how much of each pixel it covers.
struct Passes {
  Image albedo;                            ///< linear Rec.709
  Image normal;                            ///< model space
  Image depth;                             ///< of the pixel's nearest point along the view, in metres; 0 for none
  std::map<std::string, Image> thickness;  ///< by layer, in micrometres
};

struct Picture {
  Image colour;  ///< premultiplied RGBA in linear Rec.709, with the exposure applied
  std::optional<Passes> passes;
};

/// The picture for a screen: through the tone curve, in sRGB, and dithered for 8 bits. It has straight alpha if any of
/// it is transparent, and is RGB otherwise.
Image develop(const Picture& picture, const FilmOptions& film);

/// The bytes of a linear EXR file, with the passes that the picture has.
std::string encode_linear(const Picture& picture, const FilmOptions& film, const ImageNotes& notes = {});

}  // namespace patina
