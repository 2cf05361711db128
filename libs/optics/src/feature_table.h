#pragma once

#include "patina/core/toml.h"
#include "patina/optics/micro_feature.h"
#include "patina/optics/pattern_kind.h"

namespace patina {

/// A change in red, green and blue as it is typed: one share for all three, or one each. It may be negative.
struct ColourChange {
  V3d shares{0};
};

void parse_value(std::string_view text, ColourChange& value);
inline std::string format_value(const ColourChange& value) {
  return format_value(value.shares);
}
inline std::string value_hint(const ColourChange&) {
  return "SHARE|R,G,B";
}
double magnitude(const ColourChange& value);

/// The keys of one table of a material's `microstructure`.
struct FeatureTable {
  std::string kind = "grit";
  PatternKind numbers;  ///< the kind's, as the table has changed them
  Length size{0.001};
  Thickness height{0};
  double cover = 0.3;
  double clustering = 0.5;
  ColourChange contrast;
  ColourChange hue;
  double roughness = 0;
  double thickness = 0;
  double holds = 0;
  bool near_holes = false;

  void declare(Parameters& p);
  MicroFeature feature() const;
};

/// A table with no `form` of its own takes its numbers from its kind's file.
std::vector<FeatureTable> feature_tables_from(const TomlNode& list, Journal& journal);

/// A line that `feature_tables_from` reads back with no other file; empty if there are none.
std::string feature_tables_toml(const std::vector<FeatureTable>& tables);

}  // namespace patina
