#pragma once

#include "patina/growth/timeline.h"
#include "patina/render/options.h"
#include "patina/weather/climate.h"

namespace patina {

enum class SwatchShape { ball, strip };

/// A row of samples, with no mesh needed: a recipe over the years, a material alone, or a material in thicker and
/// thicker coats on a base.
struct SwatchOptions {
  std::optional<std::string> subject;  ///< a recipe or a material, by name or path
  SwatchShape shape = SwatchShape::ball;
  int count = 6;
  std::optional<AgeRange> years;
  std::optional<std::string> base;
  Thickness thickest{16};
  std::vector<std::string> settings;  ///< NAME=VALUE, for the recipe's parameters
  ClimateChoice climate;

  void declare(Parameters& p);
};

/// Writes the row as one picture. `RenderOptions::size` is that of the whole row.
void render_swatch(const SwatchOptions& swatch, const RenderOptions& options, const std::filesystem::path& output,
                   Journal& journal);

}  // namespace patina
