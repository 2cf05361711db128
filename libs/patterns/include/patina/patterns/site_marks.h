#pragma once

#include "patina/patterns/marks.h"
#include "patina/patterns/rest_frame.h"

namespace patina {

/// When a family's marks reach each of some sites, whole. Growth and shading must agree on it.
class SiteMarks {
 public:
  SiteMarks(const MarkField& field, const PatternSites& sites);

  /// Of the sites from `first` on. Lanes past the last site mean nothing.
  MarkSamples samples(std::size_t first) const;

  /// Frees what only a zone that bleeds needs.
  void forget_bleeding();

  static constexpr std::size_t bytes_per_site = sizeof(MarkSamples) / sizeof(Lanes) * sizeof(std::int16_t);

 private:
  static constexpr std::size_t column_count = sizeof(MarkSamples) / sizeof(Lanes);

  std::array<float, column_count> units_;
  std::array<std::vector<std::int16_t>, column_count> columns_;  ///< one that is forgotten has only one run of lanes
};

/// A mark that can be seen, in its part's rest frame.
struct ListedMark {
  std::uint32_t key = 0;  ///< its random bits, which are the same at any age and resolution
  std::size_t site = 0;   ///< the nearest to its centre, of those that it covers
  V3f centre{0};
  V3f normal{0};
  V3f heading{0};      ///< the unit direction of its length
  float length_m = 0;  ///< of the ellipse that has its area and its proportions
  float width_m = 0;
  float birth_dose = 0;
};

/// The marks that cover at least half of some site at its dose, in the order of their first sites. Where marks have
/// merged, each has the ground that it reached first.
std::vector<ListedMark> list_marks(const MarkField& field, const PatternSites& sites, std::span<const float> doses);

}  // namespace patina
