#pragma once

#include <optional>

#include "patina/exemplar/exemplar.h"
#include "patina/optics/colour.h"
#include "patina/picture/image.h"
#include "patina/picture/texture_set.h"

namespace patina {

/// A photograph, or the maps of a scan. They show the same surface, at any sizes.
struct ExemplarImages {
  Image colour;
  bool is_albedo = false;  ///< it holds no light
  std::optional<Image> normal{};
  bool is_green_down = false;
  std::optional<Image> height{};  ///< these three have their values in the first channel
  std::optional<Image> roughness{};
  std::optional<Image> metalness{};
};

ExemplarImages read_exemplar_images(const TextureSet& set, Journal& journal);

/// Which end of an exemplar's colours is the surface as it was new.
struct SoundEnd {
  enum class Kind { automatic, light, dark, none, colour };
  Kind kind = Kind::automatic;
  Colour colour{};
};

void parse_value(std::string_view text, SoundEnd& value);

/// What is known of the thing that the exemplar is for, which helps to tell its ends apart.
enum class Weathering { unknown, rusts, turns_green };

struct LearntExemplar {
  Exemplar exemplar;
  V3f sound_colour{0};
  V3f weathered_colour{0};
  float weathered_share = 0;
};

/// Throws if the picture is tiny, flat or a cut-out.
LearntExemplar learn_exemplar(ExemplarImages images, const SoundEnd& sound, Weathering weathering);

}  // namespace patina
