#pragma once

#include "patina/interchange/export_options.h"
#include "patina/stamps/stamp.h"

namespace patina {

/// A thickness map's header has the hashes of its other tiles and of its surface, so its own covers all the inputs.
inline JobHash hash_of_export(const std::string& map_hash, const ExportOptions& options) {
  return JobHash("export").add(map_hash).add(resolved_settings(options));
}

}  // namespace patina
