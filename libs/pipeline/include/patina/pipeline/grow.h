#pragma once

#include "patina/growth/growth.h"
#include "patina/growth/timeline.h"

namespace patina {

/// In the parameters of a map that was fitted to a scan, the scan's name. "fitted.NAME" is a value that the fit had.
inline constexpr const char* fitted_key = "fitted";

struct GrowJob {
  std::filesystem::path input;   ///< a surface map, or a thickness map to grow further
  std::filesystem::path output;  ///< a thickness map, or a frame pattern
  std::optional<std::filesystem::path> surface;
  GrowthOptions growth;
  Timeline timeline;
  bool counts_on = false;  ///< the timeline's years are added to the input's age
  bool half = false;

  /// All flags but the input and -o.
  void declare(Parameters& p);
};

/// Writes a thickness map for each chosen frame. In a sequence, a frame that is already up to date is skipped.
void grow(const GrowJob& job, Journal& journal);

/// Growth takes its surface's climate unless it is given another. This puts a thickness map's in the place of that.
void take_climate(SurfaceHeader& surface, const ThicknessHeader& grown);

/// A map that leaves the asset as it is.
ThicknessMap unaged(const SurfaceMap& surface);

}  // namespace patina
