#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

// The names of a UDIM set's files. A token in a name stands for the tile: <UDIM> or %(UDIM)d for 1001, and <UVTILE> for
// u1_v1, in any letter case; or <U> and <V>, which count from 1, or <u> and <v>, which count from 0.
namespace patina {

inline constexpr const char* udim_token = "<UDIM>";

bool has_udim(const std::string& name);

/// The name of one tile.
std::string with_udim(std::string name, int udim);

/// The files on disk, by their tiles' numbers. The letter case of their names is ignored.
std::map<int, std::filesystem::path> udim_files(const std::filesystem::path& pattern);

/// "paint.<UDIM>.png" for "paint.1001.png". None if the name has no number that could be a tile's.
std::optional<std::string> udim_pattern_of(const std::string& tile_name);

}  // namespace patina
