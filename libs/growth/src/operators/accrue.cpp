// A first-order balance, dh/dt = gain - h / lifetime, which is solved exactly over a stride of any length.
#include "operator.h"
#include "patina/patterns/runs.h"

namespace patina {
namespace {

struct Accrue : Operator {
  LayerChoice choice;
  Thickness rate;
  Age lifetime;
  Formula clearing{"1"};
  Formula rinsing{"0"};
  std::optional<std::string> matter;
  LayerId layer = 0;

  void declare(Parameters& p) override {
    choice.declare(p);
    p.add("rate", rate, "what comes in a year; 'where' scales this alone").range(0, max_thickness_um);
    p.add("lifetime", lifetime, "in this time all of the layer but 1/e goes again").required().range(1e-3, 1e6);
    p.add("clearing", clearing, "scales that loss");
    p.add("rinsing", rinsing, "a further loss, to the water: the share of the layer that goes in a year");
    p.add("matter", matter, "what that is called in the water, for settle; without it, it is carried nowhere");
  }

  bool takes_time() const override { return true; }
  bool goes_first() const override { return rate.micrometres == 0; }

  void plan(Planner& planner) override {
    layer = planner.anywhere(choice);
    if (!matter) return;
    matter = planner.releases(*matter);
    planner.follows_runs(layer, washed_gathering);
  }

  void apply(const Pass& pass) override {
    const Field& clearings = pass.field("clearing");
    const Field& rinsings = pass.field("rinsing");
    const float years = pass.stride.is_instant() ? 1 : pass.stride.years;
    const auto gain_um = static_cast<float>(rate.micrometres) * years;
    const auto per_year = static_cast<float>(1 / lifetime.years);
    std::vector<float>& thickness_um = pass.strata.thickness_um[layer];
    const std::vector<float>& between_holes = pass.strata.remaining[layer];
    std::vector<float> rinsed_um(matter ? thickness_um.size() : 0);
    for_each_site_run(thickness_um.size(), [&](const SiteRun& run) {
      const Lanes come = gain_um * run.read(pass.where) * (between_holes.empty() ? 1 : run.read(between_holes));
      const Lanes before = run.read(thickness_um);
      if (!(come + before).any_positive()) return;
      const Lanes rinsed_folds = run.read(rinsings) * years;
      const Lanes folds = run.read(clearings) * (per_year * years) + rinsed_folds;
      const Lanes is_brief = 3e-2F - folds;
      const Lanes series = 1 - folds * (0.5F - folds * (1.0F / 6));
      const Lanes old_left = where_positive(is_brief, 1 - folds * series, where_positive(20 - folds, decay(folds), 0));
      const Lanes added_um = come * where_positive(is_brief, series, (1 - old_left) / folds);
      run.write(before * old_left, thickness_um);
      pass.strata.add(layer, run, added_um);
      const Lanes gone_um = max(before + come - (before * old_left + added_um), 0);
      if (matter) run.write(where_positive(folds, gone_um * rinsed_folds / folds, 0), rinsed_um);
    });
    if (matter) pass.water.release(*matter, pass.region, std::move(rinsed_um));
  }
};

}  // namespace

std::unique_ptr<Operator> make_accrue() {
  return std::make_unique<Accrue>();
}

}  // namespace patina
