#include "mark_coverage.h"

#include "patina/core/parallel.h"

namespace patina {
namespace {

/// Above this, the samples are made afresh for each frame.
constexpr std::size_t most_kept_mark_bytes = std::size_t{1} << 28;

std::shared_ptr<const SiteMarks> site_samples(const Evaluator::Model& model, const ThicknessHeader& header,
                                              const MarkField& field, const std::vector<RestFrame>& frames) {
  KeptMarks marks{field.law(), {}, std::to_string(header.seed), nullptr};
  for (const RestFrame& frame : frames) marks.frames.emplace_back(frame.from_model, frame.down);
  for (const auto& [name, resolved] : header.layouts) marks.layouts += name + resolved;
  for (const Stack& stack : header.stacks) marks.layouts += stack.layout + (stack.keeps_look ? "+" : "-");
  std::unique_lock lock(model.marks_mutex);
  for (const KeptMarks& known : model.marks) {
    if (known.law == marks.law && known.frames == marks.frames && known.layouts == marks.layouts) return known.samples;
  }
  lock.unlock();
  marks.samples = std::make_shared<const SiteMarks>(field, PatternSites::of(model.surface, frames));
  lock.lock();
  if ((model.marks.size() + 1) * model.surface.site_count() * SiteMarks::bytes_per_site <= most_kept_mark_bytes)
    model.marks.push_back(marks);
  return marks.samples;
}

}  // namespace

MapMarks::MapMarks(const Evaluator::Model& model, const ThicknessMap& map, const PartStacks& stacks,
                   const std::vector<RestFrame>& frames)
    : sites_(map.layers.size() + 1) {
  const SurfaceMap& surface = model.surface;
  std::vector<std::shared_ptr<const SiteMarks>> samples;
  for (const MarkFamily& family : map.header.marks) {
    fields_.emplace_back(family.law);
    float& lead = leads_.emplace_back(0.0F);
    for (const MarkZone& zone : family.zones) lead = std::max(lead, zone.lead);
    const auto dose = map.state.find(family.dose_channel());
    doses_.push_back(dose != map.state.end() ? std::span(dose->second) : std::span<const float>());
    samples.push_back(site_samples(model, map.header, fields_.back(), frames));
  }
  if (fields_.empty()) return;

  const auto for_each_zoned = [&](std::size_t part, const auto& visit) {
    const PreparedStack& stack = stacks.of(part);
    for (const StackLayer& layer : stack.layers) {
      if (!layer.channel.zones.empty()) visit(layer.channel);
    }
    if (!stack.loss.zones.empty()) visit(stack.loss);
  };
  for (std::size_t part = 0; part < frames.size(); ++part)
    for_each_zoned(part, [&](const ZonedChannel& channel) { sites_[channel.index].resize(surface.site_count()); });
  parallel_blocks(surface.site_count(), 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<FamilyLanes> families(fields_.size());
    const auto part_of = [&](std::size_t site) { return surface.parts[site]; };
    for_each_run(begin, end, part_of, [&](std::size_t part, std::size_t first, std::size_t count) {
      for (const std::size_t family : stacks.of(part).families) {
        FamilyLanes& lanes = families[family];
        lanes.shapes.clear();
        lanes.dose.reset();
        Lanes dose;
        std::copy_n(&doses_[family][first], count, dose.values.begin());
        if (!dose.any_positive()) continue;
        lanes.samples = samples[family]->samples(first);
        lanes.dose = fields_[family].local_dose(lanes.samples, dose);
      }
      for_each_zoned(part, [&](const ZonedChannel& channel) {
        const MarkCoverage<Lanes> lanes = coverage(channel, families);
        for (std::size_t i = 0; i < count; ++i)
          sites_[channel.index][first + i] = {lanes.kept[i], lanes.weight[i], lanes.spotted[i]};
      });
    });
  });
}

void MapMarks::sample(std::size_t family, const Patches& patches, const Lanes& dose, FamilyLanes& lanes) const {
  lanes.shapes.clear();
  lanes.dose.reset();
  if (dose.any_positive()) lanes.dose = fields_[family].sample_at(patches, dose, leads_[family], lanes.samples);
}

const ZoneShare& MapMarks::shape(std::size_t family, FamilyLanes& lanes, bool bleeds, float lead,
                                 float softness) const {
  static const ZoneShare none;
  if (!lanes.dose) return none;
  for (const FamilyLanes::Shape& known : lanes.shapes) {
    if (known.bleeds == bleeds && known.lead == lead && known.softness == softness) return known.share;
  }
  const MarkZone zone{.layer = {}, .bleeds = bleeds, .lead = lead, .softness = softness};
  lanes.shapes.push_back({bleeds, lead, softness, fields_[family].share(lanes.samples, *lanes.dose, zone)});
  return lanes.shapes.back().share;
}

MarkCoverage<Lanes> MapMarks::coverage(const ZonedChannel& channel, std::span<FamilyLanes> families) const {
  return vectorised([&] {
    Lanes kept = 1;
    Lanes weight;
    Lanes clear = 1;
    bool has_spots = false;
    for (const auto& [family, zone] : channel.zones) {
      const ZoneShare& share = shape(family, families[family], zone.bleeds, zone.lead, zone.softness);
      const Lanes& cover = share.cover;
      if (zone.is_hole) {
        kept = kept * (1 - cover);
      } else {
        has_spots = true;
        weight = weight + zone.weight * blend(zone.elsewhere, Lanes(1), share.mean);
        clear = clear * (1 - cover);
      }
    }
    return has_spots ? MarkCoverage<Lanes>{kept, weight, 1 - clear} : MarkCoverage<Lanes>{kept};
  });
}

Lanes MapMarks::nearness_to_holes(const ZonedChannel& channel, std::span<FamilyLanes> families) const {
  return vectorised([&] {
    constexpr float reach = 2;  // in doublings of the dose
    Lanes nearness;
    for (const auto& [family, zone] : channel.zones) {
      if (zone.is_hole) nearness = max(nearness, shape(family, families[family], false, zone.lead + reach, reach).mean);
    }
    return nearness;
  });
}

}  // namespace patina
