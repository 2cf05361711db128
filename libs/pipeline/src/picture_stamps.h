#pragma once

#include "patina/render/options.h"
#include "patina/stamps/stamp.h"

namespace patina {

/// Of all that decides a picture, but for its thickness map and its frame.
JobHash hash_of_shot(const RenderOptions& options, Journal& journal);

inline ImageNotes stamp_note(const std::string& stamp) {
  return {{"patina:job_hash", stamp}};
}

}  // namespace patina
