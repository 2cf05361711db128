#pragma once

#include "masks.h"

namespace patina {

/// A mask on some parts, from "MASK" or "GLOB&MASK".
struct PaintedPlace {
  /// `unpainted` is the mask's value where it is clear, or has no file.
  PaintedPlace(const SourceText& source, const std::vector<PartInfo>& parts, Inputs& inputs, float unpainted);

  std::string label;
  std::vector<bool> has_part;
  Mask mask;
};

/// The text without its file's folders.
std::string place_label(const std::string& text);

/// Whether a rule's text is a painted place, and not a pattern for parts. A part's name wins.
bool is_painted_place(const std::string& text, const std::vector<PartInfo>& parts);

}  // namespace patina
