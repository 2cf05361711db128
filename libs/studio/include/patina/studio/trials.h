#pragma once

#include <deque>

#include "patina/pipeline/preprocess.h"

// What makes it cheap to try many looks on one surface.
namespace patina {

/// The bake's flags, for a command that takes a mesh or a map. The climate's flags are left to the growth.
void declare_trial_bake(Parameters& p, PreprocessJob& bake);

/// A surface map with its mesh; or a mesh, which is baked in `climate`, and at 512 x 512 unless `bake` says otherwise.
/// Throws if `bake` has options for a map, which is baked already.
PreparedSurface load_or_bake_surface(const std::filesystem::path& file, PreprocessJob bake,
                                     const ClimateChoice& climate, Journal& journal);

/// Growth takes its surface's climate unless it is given another. This puts a thickness map's in the place of that.
void take_climate(SurfaceHeader& surface, const ThicknessHeader& grown);

/// A map that leaves the asset as it is.
ThicknessMap unaged(const SurfaceMap& surface);

/// The same surface on fewer texels, if it has many more than `sites`. It fits the same mesh, and grows the same marks.
SurfaceMap coarsened(const PreparedSurface& surface, std::size_t sites);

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

/// Takes out the flags of rendering that mean nothing in one PNG.
void drop_sequence_flags(Parameters& p);

}  // namespace patina
