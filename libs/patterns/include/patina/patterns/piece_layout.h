#pragma once

#include <optional>

#include "patina/core/toml.h"
#include "patina/optics/colour.h"

namespace patina {

enum class CourseDirection { level, downhill, longest };

/// How a face is built of pieces, which lie end to end in courses. The presets are in `presets/layouts`.
/// Colours that are vectors are factors of red, green and blue, and spreads are standard deviations of their
/// logarithms.
struct PieceLayout {
  bool is_default = false;  ///< it keeps to large flat faces with no texture
  bool is_wood = false;
  CourseDirection direction = CourseDirection::level;
  Length length{0.225};
  Length width{0.075};
  double length_spread = 0;
  double width_spread = 0;
  double stagger = 0.5;
  double scatter = 0;
  double halves = 0;
  int lift = 1;

  Length joint{0.01};
  std::optional<Length> end_joint;
  Length joint_depth{0};
  Length joint_height{0};
  std::optional<Colour> joint_colour;
  double joint_shadow = 0;
  double joint_gaps = 0;
  Length waviness{0};
  Length play{0};
  Length corner{0};
  Length ragged{0};
  Length chips{0};
  Length unevenness{0};
  Length reach{0.02};

  V3d shade{0};
  V3d hue{0};
  V3d rim{1};
  V3d blotch{1};
  double blotch_cover = 0;
  V3d band{1};
  double band_cover = 0;
  Length blotch_size{0.06};
  double blotch_stretch = 1;
  double pace = 0;
  double knots = 0;

  Length fastener{0};
  Length fastener_pitch{0.6};
  Length fastener_inset{0.025};
  Length fastener_depth{0};
  Length fastener_height{0};
  double fastener_shadow = 0;

  void declare(Parameters& p);
};

PieceLayout piece_layout_from(const TomlNode& document);

/// TOML that needs no other file, and that `piece_layout_from` reads back.
std::string piece_layout_toml(const PieceLayout& layout);

}  // namespace patina
