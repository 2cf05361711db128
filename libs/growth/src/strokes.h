#pragma once

#include "expression/compiler.h"
#include "patina/maps/thickness_map.h"
#include "step.h"
#include "stroke_fields.h"

namespace patina {

/// Scratches, chips, dents and leaks that the user placed. They become steps that follow any recipe's own.
class Strokes {
 public:
  /// A stroke with no age of its own is as old as the surface that `start` describes.
  Strokes(const std::filesystem::path& file, const ThicknessHeader& start, Inputs& inputs);

  /// For a recipe with these steps, whose base leaks that stain. A wound goes through the coats that the recipe's own
  /// marks do.
  std::vector<Step> steps_after(std::span<const Step> own, const std::string& stain) const;
  /// Gives those steps' expressions their names. It must outlive the graph.
  void bind(Compiler& compiler) const;

  /// Before anything grows.
  void draw(const SurfaceMap& surface);
  /// Those that have been made by the map's age.
  void add_dents(ThicknessMap& map) const;

 private:
  Journal& journal_;
  std::uint32_t seed_;
  double start_years_;
  std::vector<StrokeSet> sets_;
};

}  // namespace patina
