#pragma once

#include <map>
#include <string>

// A tiling texture is aged on a plane that holds a little more than one repeat of it, and export folds the excess back
// over the start. From the plane's left, and from its top, come a guard, the repeat, the overlap and another guard.
namespace patina {

/// Their widths, in 32nds of the repeat.
inline constexpr int tiling_guard = 1;
inline constexpr int tiling_repeat = 32;
inline constexpr int tiling_overlap = 6;
inline constexpr int tiling_plane = tiling_repeat + tiling_overlap + 2 * tiling_guard;

/// By the parameters of a bake.
inline bool is_tiling(const std::map<std::string, std::string>& parameters) {
  return parameters.contains("tile");
}

}  // namespace patina
