#include "patina/optics/colour.h"

#include <fmt/format.h>

#include <charconv>

#include "patina/core/error.h"
#include "patina/core/quantities.h"
#include "patina/core/text.h"

namespace patina {
namespace {

float lab_curve(float t) {
  return t > 216.0F / 24389 ? std::cbrt(t) : t * (841.0F / 108) + 4.0F / 29;
}

}  // namespace

V3f rgb_from_xyz(const V3f& xyz) {
  return {xyz.dot({3.2409699F, -1.5373832F, -0.4986108F}), xyz.dot({-0.9692436F, 1.8759675F, 0.0415551F}),
          xyz.dot({0.0556301F, -0.2039770F, 1.0569715F})};
}

Lab lab_from_rgb(const V3f& rgb) {
  // X, Y and Z, each over the white's.
  const float x = lab_curve(rgb.dot({0.4338873F, 0.3762240F, 0.1898887F}));
  const float y = lab_curve(rgb.dot({0.2126390F, 0.7151687F, 0.0721923F}));
  const float z = lab_curve(rgb.dot({0.0177500F, 0.1094476F, 0.8728024F}));
  return {116 * y - 16, 500 * (x - y), 200 * (y - z)};
}

V3f acescg_from_rgb(const V3f& rgb) {
  return {rgb.dot({0.6130974F, 0.3395231F, 0.0473795F}), rgb.dot({0.0701937F, 0.9163539F, 0.0134524F}),
          rgb.dot({0.0206156F, 0.1095698F, 0.8698146F})};
}

float delta_e76(const Lab& first, const Lab& second) {
  return std::hypot(first.l - second.l, first.a - second.a, first.b - second.b);
}

void parse_value(std::string_view text, Colour& value) {
  text = trim(text);
  if (text.starts_with('#')) {
    unsigned bits = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || std::from_chars(text.data() + 1, end, bits, 16).ptr != end) {
      fail("'{}' is not a colour; give six hex digits, such as \"#7fb09a\"", text);
    }
    for (int c = 0; c < 3; ++c) value.rgb[c] = linear_from_srgb(static_cast<float>(bits >> (16 - 8 * c) & 255) / 255);
    return;
  }
  if (split(text, ",;").size() < 3) fail("'{}' is not a colour; give \"#7fb09a\", or three linear values", text);
  value.rgb = V3f(parse<V3d>(text));
  for (int c = 0; c < 3; ++c) {
    if (value.rgb[c] < 0 || value.rgb[c] > 1) fail("'{}' is out of range; linear values go from 0 to 1", text);
  }
}

std::string format_value(const Colour& value) {
  return fmt::format("{},{},{}", value.rgb.x, value.rgb.y, value.rgb.z);
}

std::string hex_from_rgb(const V3f& rgb) {
  const auto byte = [](float linear) { return std::lround(255 * srgb_from_linear(saturate(linear))); };
  return fmt::format("#{:02x}{:02x}{:02x}", byte(rgb.x), byte(rgb.y), byte(rgb.z));
}

}  // namespace patina
