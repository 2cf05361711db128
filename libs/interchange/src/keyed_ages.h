#pragma once

#include "export_model.h"
#include "key_texels.h"
#include "patina/interchange/age_series.h"

namespace patina {

/// As many as the engines' materials take.
inline constexpr std::size_t max_age_keys = 32;

/// A thickness map, ready to shade.
struct ShadedAge {
  ShadedAge(ExportModel& model, ThicknessMap map)
      : layers(std::move(map)), baker(model.baker(ExportKind::glb, layers)) {}

  ThicknessMap layers;
  TextureBaker baker;
  std::size_t surveyed = 0;  ///< its number in the survey
};

/// A model's life as a few keys, which all texels share. Each texel has its own time to go from one to the next.
struct KeyedAges {
  std::vector<double> years;
  std::vector<KeyTexels> keys;
  std::vector<Tile> tiles;          ///< of the keys
  std::vector<bool> changed_parts;  ///< at any key
  std::unique_ptr<ShadedAge> last;
};

/// Goes through the ages once, and sets a key wherever the ages since the last one would be too far off without it.
KeyedAges fit_keys(ExportModel& model, const AgeSeries& series);

}  // namespace patina
