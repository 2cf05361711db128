#pragma once

#include "patina/growth/timeline.h"
#include "patina/pipeline/stored_maps.h"
#include "patina/stamps/stamp.h"

namespace patina {

/// Ties the thickness maps of one job to their surface map, stamps them and writes them.
struct MapSaver {
  StoredMap surface;
  Precision precision = Precision::full;
  std::string start_hash{};            ///< of the map that they grow further, if any
  std::optional<Sequence> sequence{};  ///< if they are frames

  /// Makes them the frames of this timeline. `growth` grows them.
  FrameRange begin_sequence(const std::vector<FrameAge>& timeline, const Growth& growth);
  /// `header` as it is stored in `file`.
  ThicknessHeader stamped(ThicknessHeader header, const std::filesystem::path& file) const;
  StoredMap save(const std::filesystem::path& file, ThicknessMap& layers, Journal& journal) const;
};

/// Throws unless a surface map of this name, and its side files, may be written.
void check_surface_output(const std::filesystem::path& file, Journal& journal);

/// In the order that they are written.
std::vector<std::filesystem::path> files_of_map(const std::filesystem::path& file);

inline Precision precision_of(bool half) {
  return half ? Precision::half : Precision::full;
}

/// Of all that decides a map. The header holds the inputs' hashes and every resolved value.
JobHash hash_of_growth(const ThicknessHeader& header);

}  // namespace patina
