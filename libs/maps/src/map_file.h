#pragma once

#include <OpenEXR/ImfPixelType.h>

#include <list>

#include "map_header.h"
#include "patina/core/files.h"

// Values for each site to and from EXR images, a file a tile.
namespace patina {

/// A channel to write. An integer channel's 32 bits travel in the place of a float's.
struct StoredChannel {
  std::string name;
  Imf::PixelType type;
  std::span<const float> values;
};

/// Writes `coverage.Y` and the channels, with their gutters filled. The files in `pending` and those of the other tiles
/// get their names only when all are whole, and `file` last. Tiles that only the map's earlier self had are removed.
/// Returns the hash of `file`.
std::string write_map_files(const std::filesystem::path& file, const MapHeader& header, const Layout& layout,
                            const std::vector<StoredChannel>& channels, std::list<PendingFile>& pending,
                            Journal& journal);

struct MapContent {
  std::shared_ptr<const Layout> layout;
  Channels channels;
};

/// Reads the wanted channels of all tiles. Throws if a float is not finite.
MapContent read_map_files(const MapHeader& header, const std::function<bool(std::string_view)>& wanted,
                          Journal& journal);

}  // namespace patina
