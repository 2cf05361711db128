#pragma once

#include <array>
#include <string>

// What `ThicknessMap::state` may hold besides the doses of its marks. Growth hands all of these on.
namespace patina {

/// What a finer mesh's shape adds to the unit normal, in model space. A transfer makes it.
inline constexpr std::array<const char*, 3> tilt_channels{"tilt.X", "tilt.Y", "tilt.Z"};

/// The micrometres of the base that rain has carried off so far: a part of the loss.
inline constexpr const char* washed_channel = "washed.Y";

inline constexpr const char* region_channel_prefix = "region_";

/// 1 in a painted region, which has a recipe of its own, and else 0.
inline std::string region_channel(const std::string& region) {
  return region_channel_prefix + region + ".Y";
}

}  // namespace patina
