#pragma once

#include <optional>

#include "patina/maps/thickness_map.h"
#include "patina/shading/evaluator.h"

namespace patina {

/// A map, with all that is needed to describe it.
struct Inspection {
  SurfaceMap surface;
  std::optional<ThicknessMap> thickness;  ///< empty if the map is a surface map
  AppearanceMap appearance;               ///< of the thickness map
};

/// Reads a map of either kind. `surface_override` is as for `locate_surface`.
Inspection inspect_map(const std::filesystem::path& file, const std::filesystem::path& surface_override,
                       Journal& journal);

}  // namespace patina
