#include "region_marks.h"

#include "patina/core/parallel.h"

namespace patina {

RegionMarks::RegionMarks(std::span<const PlannedMarks> families, Region& region) {
  for (const PlannedMarks& planned : families) {
    const MarkField marks(planned.family.law);
    fields_.push_back({planned, marks, SiteMarks(marks, region.pattern_sites())});
    if (std::ranges::none_of(planned.family.zones, &MarkZone::bleeds)) fields_.back().sites.forget_bleeding();
  }
}

void RegionMarks::Field::cover(std::size_t first, std::span<const float> doses, const MarkZone& zone,
                               float* shares) const {
  vectorised([&] {
    for (std::size_t i = 0; i < doses.size(); i += lane_count) {
      const SiteRun run{i, std::min(lane_count, doses.size() - i)};
      const Lanes dose = run.read(doses);
      Lanes covered;
      if (dose.any_positive()) {
        const MarkSamples samples = sites.samples(first + i);
        covered = marks.share(samples, marks.local_dose(samples, dose), zone).cover;
      }
      run.write(covered, {shares, doses.size()});
    }
  });
}

void RegionMarks::restore(Strata& strata) const {
  strata.remaining.assign(strata.thickness_um.size(), {});
  strata.stripped_doses.clear();
  for (FamilyId family = 0; family < fields_.size(); ++family) {
    const Field& own = fields_[family];
    const std::vector<std::optional<LayerId>>& layers = own.planned.layers;
    std::optional<float>& stripped = strata.stripped_doses.emplace_back();
    const std::vector<float>& doses = strata.doses[family];
    for (std::size_t i = 0; i < layers.size(); ++i) {
      const std::optional<LayerId> layer = layers[i];
      if (!layer) continue;
      const MarkZone& zone = own.planned.family.zones[i];
      stripped = std::max(stripped.value_or(0), zone.is_hole ? full_dose : 0);
      if (!zone.is_hole) continue;
      std::vector<float>& remaining = strata.remaining[*layer];
      remaining.resize(strata.site_count(), 1);
      constexpr std::size_t block = 4096;
      parallel_blocks(doses.size(), block, [&](std::size_t begin, std::size_t end) {
        std::array<float, block> gone;
        own.cover(begin, std::span(doses).subspan(begin, end - begin), zone, gone.data());
        for (std::size_t site = begin; site < end; ++site) remaining[site] *= 1 - gone[site - begin];
      });
    }
  }
}

}  // namespace patina
