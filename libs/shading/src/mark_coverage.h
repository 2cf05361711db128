#pragma once

#include "model.h"
#include "part_stacks.h"

namespace patina {

/// What marks leave of a layer in a patch. `Number` is a float, or `Lanes`.
template <class Number>
struct MarkCoverage {
  Number kept = 1;     ///< the share that lies in no hole
  Number weight = 1;   ///< its mean thickness there, over that of an intact layer
  Number spotted = 1;  ///< the share that lies in its other zones
};

/// One family at some patches.
struct FamilyLanes {
  MarkSamples samples;
  std::optional<LocalDose> dose;  ///< none if it is 0 in all

  /// How much of the patches lies in a zone. Many layers have zones of one shape.
  struct Shape {
    bool bleeds;
    float lead;
    float softness;
    ZoneShare share;
  };
  std::vector<Shape> shapes;  ///< clear it with each new sample
};

/// A thickness map's marks, and what they leave of each layer in each texel.
class MapMarks {
 public:
  MapMarks(const Evaluator::Model& model, const ThicknessMap& map, const PartStacks& stacks,
           const std::vector<RestFrame>& frames);

  std::span<const float> doses(std::size_t family) const { return doses_[family]; }
  /// Of a channel that has zones.
  std::span<const MarkCoverage<float>> at_sites(const ZonedChannel& channel) const { return sites_[channel.index]; }

  /// Finds a family's marks on some patches.
  void sample(std::size_t family, const Patches& patches, const Lanes& dose, FamilyLanes& lanes) const;

  /// `families` go by the map's numbers.
  MarkCoverage<Lanes> coverage(const ZonedChannel& channel, std::span<FamilyLanes> families) const;
  /// From 0 to 1 at the rim of the channel's holes.
  Lanes nearness_to_holes(const ZonedChannel& channel, std::span<FamilyLanes> families) const;

 private:
  const ZoneShare& shape(std::size_t family, FamilyLanes& lanes, bool bleeds, float lead, float softness) const;

  std::vector<MarkField> fields_;
  std::vector<float> leads_;  ///< the greatest of each family's zones
  std::vector<std::span<const float>> doses_;
  std::vector<std::vector<MarkCoverage<float>>> sites_;  ///< by channel
};

/// Calls `visit(part, first, count)` on runs of up to `lane_count` numbers for which `part_of` is the same.
template <class PartOf, class Visit>
void for_each_run(std::size_t first, std::size_t end, const PartOf& part_of, const Visit& visit) {
  while (first < end) {
    std::size_t count = 1;
    while (count < lane_count && first + count < end && part_of(first + count) == part_of(first)) ++count;
    visit(part_of(first), first, count);
    first += count;
  }
}

}  // namespace patina
