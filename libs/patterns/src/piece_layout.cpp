#include "patina/patterns/piece_layout.h"

#include <fmt/format.h>

namespace patina {

void PieceLayout::declare(Parameters& p) {
  p.add("default", is_default, "it keeps to large flat faces with no texture");
  p.add("wood", is_wood, "the pieces have a grain along their length");
  p.add_choice("direction", direction, {"level", "downhill", "longest"}, "of the courses on a face");
  p.add("length", length, "of a piece, with its joint").range(1e-5, 1000).required();
  p.add("width", width, "of a course, with its joint").range(1e-6, 1000).required();
  p.add("length-spread", length_spread, "how much the lengths differ").range(0, 0.9);
  p.add("width-spread", width_spread, "and the widths").range(0, 0.9);
  p.add("stagger", stagger, "the share of a length by which each course is shifted").range(0, 1);
  p.add("scatter", scatter, "and the most that it is shifted at random").range(0, 1);
  p.add("halves", halves, "the share of the pieces that are cut in two").range(0, 1);
  p.add("lift", lift, "how many courses are poured at once; each lift has one row of fasteners").range(1, 100);

  p.add("joint", joint, "the width of the joints between courses").range(0, 1);
  p.add("end-joint", end_joint, "and between the ends of pieces, if that is other").range(0, 1);
  p.add("joint-depth", joint_depth, "how far the joints are sunk").range(0, 0.1);
  p.add("joint-height", joint_height, "how far the joints between courses stand out").range(0, 0.1);
  p.add("joint-colour", joint_colour, "of the mortar, if there is any");
  p.add("joint-shadow", joint_shadow, "how dark a joint is under any coat").range(0, 1);
  p.add("joint-gaps", joint_gaps, "how much a joint's width varies along it").range(0, 2);
  p.add("waviness", waviness, "how far the courses wander").range(0, 0.1);
  p.add("play", play, "how far each piece's sides are out of true").range(0, 0.1);
  p.add("corner", corner, "the typical radius of a piece's corners").range(0, 0.1);
  p.add("ragged", ragged, "the roughness of a piece's outline").range(0, 0.1);
  p.add("chips", chips, "the typical depth of what is broken from its edges").range(0, 0.1);
  p.add("unevenness", unevenness, "how far the pieces stand out, sink and bulge").range(0, 0.1);
  p.add("reach", reach, "how far from a joint its damp and its dirt are felt").range(1e-4, 1);

  p.add("shade", shade, "the spread of the pieces' colours");
  p.add("hue", hue, "a second spread, which is independent of the first");
  p.add("rim", rim, "the change of colour towards a piece's edges");
  p.add("blotch", blotch, "the change of colour in blotches, which keep to the middles of some pieces");
  p.add("blotch-cover", blotch_cover, "the share that has them").range(0, 1);
  p.add("band", band, "the change of colour in bands across some pieces");
  p.add("band-cover", band_cover, "the share that has them").range(0, 1);
  p.add("blotch-size", blotch_size, "across a blotch or a band").range(1e-3, 10);
  p.add("blotch-stretch", blotch_stretch, "a blotch's length over its width").range(0.1, 100);
  p.add("pace", pace, "standard deviations by which the pieces differ in how soon they age").range(0, 2);
  p.add("knots", knots, "how many there are in a metre of board").range(0, 2.5);

  p.add("fastener", fastener, "across a nail, a rivet or a tie; 0 for none").range(0, 1);
  p.add("fastener-pitch", fastener_pitch, "from one to the next along a course").range(1e-3, 100);
  p.add("fastener-inset", fastener_inset, "from a piece's edges to their rows").range(0, 10);
  p.add("fastener-depth", fastener_depth, "how far they are sunk").range(0, 0.1);
  p.add("fastener-height", fastener_height, "how far they stand out").range(0, 0.1);
  p.add("fastener-shadow", fastener_shadow, "how dark they are under any coat").range(0, 1);
}

PieceLayout piece_layout_from(const TomlNode& document) {
  PieceLayout layout;
  Parameters parameters;
  layout.declare(parameters);
  apply_toml(document, parameters, {"description"});
  const auto within = [](const V3d& v, double low, double high) {
    return std::min({v.x, v.y, v.z}) >= low && std::max({v.x, v.y, v.z}) <= high;
  };
  if (!within(layout.shade, -2, 2) || !within(layout.hue, -2, 2))
    fail("{}: shade and hue are spreads, from -2 to 2", document.where());
  if (!within(layout.rim, 0.01, 20) || !within(layout.blotch, 0.01, 20) || !within(layout.band, 0.01, 20))
    fail("{}: rim, blotch and band are factors of the colour, from 0.01 to 20", document.where());
  if (layout.joint.metres > layout.width.metres / 2 ||
      layout.end_joint.value_or(layout.joint).metres > layout.length.metres / 2)
    fail("{}: the joints take over half of the face; make them narrower, or the pieces larger", document.where());
  return layout;
}

std::string piece_layout_toml(const PieceLayout& layout) {
  std::string toml;
  for (const auto& [key, value] : resolved_settings(layout)) toml += fmt::format("{} = {}\n", key, toml_string(value));
  return toml;
}

}  // namespace patina
