#pragma once

#include "patina/pipeline/stages.h"
#include "patina/shading/evaluator.h"
#include "site_sets.h"

namespace patina {

/// Measures the rows of thickness maps of one surface map, all with the same stacks. The mesh, the surface map and the
/// journal must outlive it.
class Surveyor {
 public:
  Surveyor(const Mesh& mesh, const SurfaceMap& surface, std::span<const Stack> stacks, SurveyBy by, Journal& journal);

  /// Whether a channel of the surface map is needed here.
  static bool needs_channel(std::string_view channel);

  double hidden_area_m2() const { return sets_.hidden_area_m2; }
  SurveyAge measure(const ThicknessMap& map) const;

 private:
  const SurfaceMap& surface_;
  Evaluator evaluator_;
  SiteSets sets_;
  std::vector<Site> shaded_;         ///< some of each set's sites, set after set
  std::vector<std::size_t> starts_;  ///< of each set among those, and the end
};

}  // namespace patina
