#pragma once

#include <deque>

#include "patina/growth/growth.h"

namespace patina {

/// The maps last grown on one surface, so that a change of colour or finish grows nothing.
class GrownMaps {
 public:
  /// The newest map is kept whatever its size. The surface must outlive this.
  GrownMaps(const SurfaceMap& surface, std::size_t budget_bytes) : surface_(surface), budget_bytes_(budget_bytes) {}

  /// As `grow_layers`. The growth must be of a new surface.
  ThicknessMap at(Growth& growth, double years, Journal& journal);

 private:
  const SurfaceMap& surface_;
  std::size_t budget_bytes_;
  std::deque<std::pair<std::string, ThicknessMap>> maps_;
};

}  // namespace patina
