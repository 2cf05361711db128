#pragma once

#include "patina/patterns/site_marks.h"
#include "region.h"
#include "strata.h"

namespace patina {

/// A family of marks as one region has it.
struct PlannedMarks {
  MarkFamily family;
  std::vector<std::optional<LayerId>> layers;  ///< for each zone; none for the loss
  std::string step_name{};                     ///< the family's may differ, where two recipes have steps of one name
};

/// The families of one region, at its sites.
class RegionMarks {
 public:
  /// The families must outlive it.
  RegionMarks(std::span<const PlannedMarks> families, Region& region);

  /// One family at the region's sites.
  struct Field {
    const PlannedMarks& planned;
    MarkField marks;
    SiteMarks sites;

    /// The share of each site, from `first` on, that a zone covers at its dose.
    void cover(std::size_t first, std::span<const float> doses, const MarkZone& zone, float* shares) const;
  };
  const Field& field(FamilyId family) const { return fields_[family]; }

  /// Fills in what follows from the doses: how much of each layer is left between its holes.
  void restore(Strata& strata) const;

 private:
  std::vector<Field> fields_;
};

}  // namespace patina
