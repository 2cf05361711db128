#pragma once

#include "source_file.h"

namespace patina {

struct Selection {
  std::vector<Placement> ageing;  ///< never empty
  std::vector<Placement> occluding;
};

/// Applies --include, --exclude and --occlude-only, and leaves out collision hulls and lower levels of detail.
Selection select_parts(const SourceFile& source, const ImportOptions& options, Journal& journal);

}  // namespace patina
