#pragma once

#include <string>
#include <string_view>

#include "patina/core/srgb.h"
#include "patina/core/vectors.h"

// Unless a name says otherwise, a colour is linear Rec.709 with D65 as its white.
namespace patina {

/// CIE 1976 L*a*b* under D65.
struct Lab {
  float l = 0;
  float a = 0;
  float b = 0;
};

constexpr float luminance(const V3f& rgb) {
  return 0.2126F * rgb.x + 0.7152F * rgb.y + 0.0722F * rgb.z;
}

V3f rgb_from_xyz(const V3f& xyz);
Lab lab_from_rgb(const V3f& rgb);
/// Adapted to the ACES white by Bradford's transform.
V3f acescg_from_rgb(const V3f& rgb);

float delta_e76(const Lab& first, const Lab& second);

/// A colour as a user types it: "#7fb09a" in sRGB, or three linear values from 0 to 1.
struct Colour {
  V3f rgb{0};
};

void parse_value(std::string_view text, Colour& value);
std::string format_value(const Colour& value);
inline std::string value_hint(const Colour&) {
  return "#RRGGBB|R,G,B";
}

/// "#7fb09a", clipped to the sRGB gamut.
std::string hex_from_rgb(const V3f& rgb);

}  // namespace patina
