#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace patina {

/// The values of one property, for all the items of its element.
struct PlyColumn {
  std::vector<double> values;
  std::vector<std::uint32_t> lengths;  ///< of each item's list, if the property is one
  double full_scale = 1;               ///< the value of white, for its type
};

struct PlyContent {
  std::map<std::string, PlyColumn> columns;  ///< by "element.property"
  std::vector<std::string> texture_files;    ///< which a face chooses from by number
};

/// ASCII, or binary of either byte order. Throws an Error that doesn't name the file.
PlyContent parse_ply(std::string_view bytes);

}  // namespace patina
