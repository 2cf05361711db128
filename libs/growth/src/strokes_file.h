#pragma once

#include <optional>

#include "patina/core/vectors.h"
#include "patina/recipe/inputs.h"

namespace patina {

enum class StrokeKind { scratch, chip, dent, leak };

const char* name_of(StrokeKind kind);

/// A line, or one point, that the user placed.
struct Stroke {
  std::string name;  ///< of its object
  StrokeKind kind;
  std::optional<double> years;
  float width_m;            ///< real
  std::vector<V3d> points;  ///< in the coordinates of the model's own file
};

/// The lines and points of an OBJ file. An object's name gives their kind, and may give an age and a width, as
/// "scratch@12_3mm" does.
std::vector<Stroke> read_strokes(const std::filesystem::path& file, Inputs& inputs);

}  // namespace patina
