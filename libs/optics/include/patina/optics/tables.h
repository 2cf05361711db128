#pragma once

#include <string>
#include <string_view>

#include "patina/optics/spectrum.h"

// Tables by wavelength, as people save them: with commas, semicolons, tabs or spaces, decimal commas, titles and
// comments, in micrometres or nanometres, rising or falling. They must span 450 to 650 nm. `file` is for messages.
namespace patina {

struct IndexCurves {
  Curve n;
  Curve k;
};

/// Three columns, or any that a heading names; or a block of n and a block of k, as in refractiveindex.info's CSV; or
/// its YAML.
IndexCurves parse_index_table(std::string_view text, const std::string& file);

/// Two columns. Values are percentages if the table says so, or if any in visible light is above 2.
Curve parse_reflectance_table(std::string_view text, const std::string& file);

}  // namespace patina
