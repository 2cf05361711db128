#pragma once

#include "patina/pipeline/stages.h"
#include "patina/report/survey.h"

namespace patina {

/// A model, with the thickness maps that were grown on one surface map of it.
struct Design {
  /// Throws unless the maps belong together.
  Design(const std::vector<std::filesystem::path>& maps, const std::filesystem::path& surface_override,
         WithCourse course, Journal& journal);

  std::multimap<double, std::filesystem::path> files;  ///< by age
  ThicknessHeader header;                              ///< of the oldest
  PreparedSurface surface;
  /// What grows a lone map again, to any age. There is none unless that is needed, and its header says enough.
  std::optional<GrowthOptions> regrowth;
};

/// It drops a regrowth that proves to give other figures than the map's, as it does after a transfer.
Survey survey_design(Design& design, SurveyBy by, Journal& journal);

/// The options that give exactly this header on this surface, if any can be found. Users' own files are looked for
/// in `folder`. The surface must have the map's climate.
std::optional<GrowthOptions> regrowth_of(const ThicknessHeader& header, const SurfaceHeader& surface,
                                         const std::filesystem::path& folder);

/// A sentence for each recipe that is unfit for its place.
std::vector<std::string> unfit_lines(const Settings& parameters);

/// The header's parameters, with what `corrode` notes of each metal base that has no such notes, as in version 1.
Settings with_metal_records(const ThicknessHeader& header, const SurfaceHeader& surface);

}  // namespace patina
