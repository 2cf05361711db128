#pragma once

#include "design.h"

namespace patina {

struct AgePicture {
  double years = 0;
  Image picture;  ///< sRGB
};

/// At a few ages up to the oldest map's, rising.
std::vector<AgePicture> pictures_by_age(const Design& design, const RenderOptions& view, Journal& journal);

/// The ΔE76 at which the false colours end.
inline constexpr float strongest_stain = 20;

/// In sRGB, for a ΔE76. What can't be seen is grey.
V3f stain_colour(float delta_e);

/// The oldest map's stains in false colour, on a plainly lit model.
Image stain_picture(const Design& design, RenderOptions view, Journal& journal);

/// An sRGB picture as a JPEG file, over white.
std::string page_jpeg(const Image& picture, const std::map<std::string, std::string>& notes = {});

}  // namespace patina
