// Random deposition in time: marks start at random places as a dose rises, and then grow and merge.
#include "operator.h"
#include "patina/optics/pattern_kind.h"

namespace patina {
namespace {

struct Marks : Operator {
  std::string kind = "spot";
  double cover = 0;
  Age within{1};
  double power = 1;
  std::optional<Length> smallest;
  std::optional<Length> largest;
  std::vector<std::string> removes;
  std::vector<std::string> holds;
  std::vector<std::string> clears;
  std::optional<std::string> layer;
  std::optional<std::string> material;
  std::optional<Thickness> thickness;
  std::optional<std::string> halo;
  Thickness halo_thickness{1};
  Thickness depth;
  FamilyId family = 0;
  /// For each zone, the thickness that it gains with the marks. It is 0 for a hole, and for what other steps make.
  std::vector<float> fills_um;

  void declare(Parameters& p) override {
    p.add("kind", kind, "their shape, and their usual sizes: a preset or a file");
    p.add("cover", cover, "the share of the surface that they would cover if none overlapped").required().range(0, 100);
    p.add("within", within, "over a span with no end, the time in which they reach that cover").range(0.001, 1e4);
    p.add("power", power, "the cover goes with this power of the time; above 1, they come faster and faster")
        .range(0.1, 5);
    p.add("smallest", smallest, "the real size of the finest").range(2e-5, 10);
    p.add("largest", largest, "and that of the few largest, or of the regions into which they join").range(2e-5, 100);
    p.add("removes", removes, "coats that are gone inside them, from the top one down; each has a narrower hole");
    p.add("holds", holds, "layers that other steps grow only inside them, such as the rust under a coat");
    p.add("clears", clears, "stains that lie on a removed coat, and so go with it");
    p.add("layer", layer, "what they are made of; it lies under the coats that they remove, and lifts them");
    p.add("material", material, "what that layer is made of: a preset or a file");
    p.add("thickness", thickness, "of that layer, in the middle of a mark").range(0, max_thickness_um);
    p.add("halo", halo, "a layer that bleeds out round each, and down from it");
    p.add("halo-thickness", halo_thickness, "of that layer, beside the mark").range(0, max_thickness_um);
    p.add("depth", depth, "how far they sink into the base").range(0, max_thickness_um);
  }

  bool is_iterative() const override { return true; }
  bool goes_first() const override { return true; }

  MarkLaw law_of(const PatternKind& usual, const Climate& climate) const {
    MarkLaw law = mark_law(usual);
    const float range = law.largest_m / law.smallest_m;
    if (smallest) law.smallest_m = static_cast<float>(smallest->metres);
    law.largest_m = law.smallest_m * range;
    // Where marks join into regions, those are the largest that there are to see.
    if (largest) (law.clumping > 1 ? law.clump_m : law.largest_m) = static_cast<float>(largest->metres);
    if (!smallest) law.smallest_m = std::min(law.smallest_m, law.largest_m / 4);
    if (law.largest_m < law.smallest_m) fail("the largest marks must be no smaller than the smallest");
    const float rain = std::min(1.0F, static_cast<float>(climate.raininess(0)));
    law.tail = mix(1.0F, law.tail, rain);
    law.run *= halo ? rain : 0;
    law.haze *= halo ? rain : 0;
    return law;
  }

  void plan(Planner& planner) override {
    const PatternKind usual = pattern_kind_from(planner.preset("kind", kind));
    if (usual.form != PatternForm::marks)
      fail("the kind '{}' is microstructure, and can't grow; give one whose form is marks", kind);
    const auto lag = static_cast<float>(usual.lag);
    const auto softness = static_cast<float>(usual.softness);
    PlannedMarks planned{{"", law_of(usual, planner.climate()), {}}, {}};
    const auto add = [&](std::optional<LayerId> id, const MarkZone& zone, Thickness fill) {
      planned.layers.push_back(id);
      planned.family.zones.push_back(zone);
      fills_um.push_back(static_cast<float>(fill.micrometres));
      if (fill.micrometres > 0) planned.family.zones.back().weight = fills_um.back();
    };

    std::optional<LayerId> deepest;
    float lead = lag;
    for (const std::string& name : removes) {
      deepest = planner.existing(name, "removes");
      add(deepest, {.layer = "", .is_hole = true, .lead = lead -= lag}, {});
    }
    lead = std::min(lead, 0.0F);
    for (const std::string& name : holds) add(planner.existing(name, "holds"), {.layer = "", .lead = lead}, {});
    if (!holds.empty() && deepest && depth.micrometres == 0) add({}, {.layer = "", .lead = lead}, {});
    if (layer.has_value() != thickness.has_value()) fail("give the marks' layer and its thickness together");
    if (layer) {
      const LayerId id = deepest ? planner.under(*deepest, {*layer, material}) : planner.anywhere({*layer, material});
      add(id, {.layer = "", .lead = deepest ? static_cast<float>(usual.lead) : 0, .softness = softness},
          thickness.value_or(Thickness{}));
    }
    if (halo) {
      const LayerId id = planner.anywhere({*halo}, "halo");
      add(id, {.layer = "", .bleeds = true, .lead = lead, .softness = 4}, halo_thickness);
      // A stain goes with its coat where whole regions do. It covers a small wound.
      if (deepest && usual.clumping > 1) add(id, {.layer = "", .is_hole = true, .lead = lead - lag}, {});
    }
    for (const std::string& name : clears) {
      add(planner.existing(name, "clears"), {.layer = "", .is_hole = true, .lead = lead - lag}, {});
    }
    // Other steps may take the base too, and not only in these marks.
    if (depth.micrometres > 0) add({}, {.layer = "", .softness = softness, .elsewhere = 0.15F}, depth);
    family = planner.add_marks(planned);
  }

  /// Takes some sites from one dose to a greater.
  [[gnu::always_inline]] void advance(const RegionMarks::Field& field, const SiteRun& run, const Lanes& before,
                                      const Lanes& after, Strata& strata) const {
    const std::vector<MarkZone>& zones = field.planned.family.zones;
    const MarkSamples samples = field.sites.samples(run.first);
    const LocalDose later = field.marks.local_dose(samples, after);
    std::optional<LocalDose> earlier;
    const MarkZone* last = nullptr;
    Lanes now;
    Lanes then;
    std::optional<LayerId> filled;
    Lanes filled_um;
    for (std::size_t i = 0; i < zones.size(); ++i) {
      const MarkZone& zone = zones[i];
      if (!zone.is_hole && fills_um[i] == 0) continue;
      if (last == nullptr ||
          std::tie(zone.bleeds, zone.lead, zone.softness) != std::tie(last->bleeds, last->lead, last->softness)) {
        then = now = field.marks.share(samples, later, zone).mean;
        if (now.any_positive()) {
          if (!earlier) earlier = field.marks.local_dose(samples, before);
          then = min(field.marks.share(samples, *earlier, zone).mean, now);
        }
        last = &zone;
      }
      const Lanes gain = now - then;
      if (!gain.any_positive()) continue;
      const std::optional<LayerId> id = field.planned.layers[i];
      if (id && zone.is_hole) {
        const Lanes kept = where_positive(gain, (1 - now) / (1 - then), 1);
        // A halo that came during this stride has met only about half of the hole's growth.
        const Lanes spared_um =
            filled == id
                ? filled_um * (Lanes::zip(kept, kept, [](float a, float /*b*/) { return std::sqrt(a); }) - kept)
                : 0;
        run.write(run.read(strata.thickness_um[*id]) * kept + spared_um, strata.thickness_um[*id]);
        run.write(run.read(strata.remaining[*id]) * kept, strata.remaining[*id]);
      } else if (id) {
        filled = id;
        filled_um = gain * fills_um[i];
        strata.add(*id, run, filled_um);
      } else {
        run.write(run.read(strata.loss_um) + fills_um[i] * gain, strata.loss_um);
      }
    }
  }

  void apply(const Pass& pass) override {
    const auto dose_at = [&](double progress) {
      return cover * std::pow(progress / (pass.stride.has_end ? 1 : within.years), power);
    };
    const auto added = static_cast<float>(dose_at(pass.stride.to) - dose_at(pass.stride.from));
    std::vector<float>& doses = pass.strata.doses[family];
    for_each_site_run(doses.size(), [&](const SiteRun& run) {
      const Lanes before = run.read(doses);
      const Lanes after = max(min(before + max(run.read(pass.where), 0) * added, full_dose), before);
      if (!(after - before).any_positive()) return;
      run.write(after, doses);
      advance(pass.marks.field(family), run, before, after, pass.strata);
    });
  }
};

}  // namespace

std::unique_ptr<Operator> make_marks() {
  return std::make_unique<Marks>();
}

}  // namespace patina
