#pragma once

#include <memory>
#include <vector>

#include "patina/maps/mark_family.h"
#include "patina/patterns/patches.h"

// Marks are born at random places as a dose rises, and then grow and merge (Johnson and Mehl 1939). So each point has a
// level of the dose at which the first mark reaches it. That level is fixed in time, and only the dose is state.
namespace patina {

struct PatternKind;

/// When marks reach some patches. It holds at any age, so keep it from frame to frame.
struct MarkSamples {
  /// The levels at which marks touch a patch, cover half of it and cover all.
  std::array<Lanes, 3> mark;
  std::array<Lanes, 3> bleed;  ///< likewise, of the halos and the tails
  Lanes unresolved;  ///< how many of the family's sizes are too fine for the footprint, and count as their mean
  /// Where marks crowd: the probit of a patch's cover is `gain` times that of the whole surface's, plus `clump`.
  Lanes gain;
  Lanes clump;
  Lanes haze_clump;  ///< likewise, of the ground whose stain reaches the patch
  Lanes lag;         ///< a factor of the zones' leads
};

/// A dose as some patches have it.
struct LocalDose {
  Lanes mark;  ///< in steps of its logarithm
  Lanes haze;  ///< the strength of the stain from the crowds nearby, from 0 to 1
};

/// How much of each patch lies in a zone.
struct ZoneShare {
  Lanes cover;  ///< of the area
  Lanes mean;   ///< the same, weighted by the zone's thickness; less than `cover` only if the zone is soft
};

/// The mark that first reaches each patch, or that would.
struct FirstMarks {
  std::array<std::uint32_t, lane_count> keys{};  ///< 0 where there is none
  LaneVectors centre;                            ///< in the patch's plane
  Lanes birth;                                   ///< a level
};

/// A family's marks, for growth at a texel and for shading at a point. Zones of one family are nested.
///
/// A layer's channel holds the mean over a texel. Let w be the product of 1 - cover over the layer's holes, times the
/// sum of weight * mix(elsewhere, 1, mean) over its other zones if it has any. The thickness in a smaller patch is then
/// the channel times the patch's w over the texel's. Where the texel's w is 0, the layer lies evenly.
class MarkField {
 public:
  explicit MarkField(const MarkLaw& law);

  const MarkLaw& law() const;
  MarkSamples sample(const Patches& patches, FirstMarks* first = nullptr) const;
  LocalDose local_dose(const MarkSamples& samples, const Lanes& dose) const;
  /// Both of those, and quicker: the samples hold only for this dose, and for zones with no greater `lead`.
  LocalDose sample_at(const Patches& patches, const Lanes& dose, float lead, MarkSamples& samples) const;
  ZoneShare share(const MarkSamples& samples, const LocalDose& dose, const MarkZone& zone) const;
  /// The dose at which a patch comes to a level.
  float dose_at(const MarkSamples& samples, std::size_t lane, float level) const;
  /// No sample has a level further from 0.
  float highest_level() const;

  struct Tables;

 private:
  std::shared_ptr<const Tables> tables_;
};

/// The marks of a kind whose form is `marks`, at its usual sizes.
MarkLaw mark_law(const PatternKind& kind);

}  // namespace patina
