#pragma once

#include "patina/mesh/mesh.h"
#include "patina/render/options.h"
#include "patina/stamps/stamp.h"

namespace patina {

/// Of all that decides a picture, but for its thickness map and its frame.
JobHash hash_of_shot(const RenderOptions& options, Journal& journal);

/// The tiles of the asset's UDIM sets are read where they lie, so no map's hash covers them. Empty if all are as they
/// were at the bake.
std::string hash_of_changed_tiles(const Mesh& mesh, Journal& journal);

inline ImageNotes stamp_note(const std::string& stamp) {
  return {{"patina:job_hash", stamp}};
}

}  // namespace patina
