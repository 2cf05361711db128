#pragma once

#include "patina/pipeline/stages.h"

// The stages' values to and from their files.
namespace patina {

/// A map's first file, whose hash covers its side files too.
struct StoredMap {
  std::filesystem::path file;
  std::string hash;
};

/// Writes the surface map, with the prepared mesh beside it.
StoredMap save_surface(const std::filesystem::path& file, const PreparedSurface& surface, Journal& journal);

/// With `wanted`, only the channels for which it is true are kept.
PreparedSurface load_surface(const std::filesystem::path& file, Journal& journal,
                             const std::function<bool(std::string_view channel)>& wanted = {});

/// Likewise, but it refuses one that is too large to render or export in this process's memory, before reading any.
PreparedSurface load_surface_to_shade(const std::filesystem::path& file, Journal& journal,
                                      const std::function<bool(std::string_view channel)>& wanted);

/// All that `growth` needs of a surface map.
SurfaceMap load_surface_to_grow(const std::filesystem::path& file, const Growth& growth, Journal& journal);

/// Writes a thickness map that names its surface map, and leaves `layers` as `read_thickness_map` would give it back.
StoredMap save_layers(const std::filesystem::path& file, ThicknessMap& layers, const StoredMap& surface,
                      Precision precision, Journal& journal);

}  // namespace patina
