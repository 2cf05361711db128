#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "patina/core/vectors.h"
#include "patina/exemplar/pixel_grid.h"

namespace patina {

/// The limits on an exemplar's sides, in pixels. A larger picture is reduced, and a smaller one refused.
inline constexpr int smallest_exemplar = 64;
inline constexpr int largest_exemplar = 2048;

/// One pixel of an exemplar.
struct ExemplarPixel {
  /// Colours are the square roots of linear Rec.709. A height of 128 is level.
  enum Channel { red, green, blue, height, roughness, metalness, tone, channel_count };
  /// The tone of the sound end, and the one from which a pixel is wholly weathered.
  static constexpr float sound_tone = 16;
  static constexpr float weathered_tone = 144;

  std::array<std::uint8_t, 8> bytes{};

  std::uint8_t& operator[](int channel) { return bytes[channel]; }
  std::uint8_t operator[](int channel) const { return bytes[channel]; }

  V3f colour() const { return V3f(square(bytes[red]), square(bytes[green]), square(bytes[blue])) / square(255); }
  /// How far it is weathered, from 0 to 1.
  float cover() const { return saturate((bytes[tone] - sound_tone) * (1 / (weathered_tone - sound_tone))); }
};

/// What is learnt from a photograph or a scan of a weathered surface. It holds no light, and it tiles.
struct Exemplar {
  PixelGrid<ExemplarPixel> pixels;
  float pixels_across = 0;  ///< the picture's whole width; making it tile may have taken some of that
  float height_step = 0;    ///< one step of a pixel's height, in the widths of a pixel
  /// Else it is weathered all over, as a sheet of rust is, and its tone says only what comes first.
  bool has_sound_end = true;
};

/// As a thickness map stores it.
std::string pack_exemplar(const Exemplar& exemplar);

/// Throws if the bytes are damaged.
Exemplar unpack_exemplar(std::string_view bytes);

}  // namespace patina
