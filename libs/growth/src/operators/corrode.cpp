#include "loss_law.h"
#include "operator.h"

namespace patina {
namespace {

struct Corrode : Operator {
  std::optional<std::string> reaction_name;
  Formula dampness{"0.4 + wetness"};
  Formula washing{"1.4 * rain"};
  Formula onset{"1"};
  Formula greening{"1"};
  Reaction reaction;
  const Climate* climate = nullptr;
  std::string base;
  LayerId inner = 0;
  std::optional<LayerId> outer;
  std::string matter;
  std::vector<float> earlier_openness;  ///< empty if no layer shields the base

  void declare(Parameters& p) override {
    p.add("reaction", reaction_name, "the metal's rates and products: a preset or a file; by default, the base's");
    p.add("dampness", dampness, "scales the loss; 1 is the standard's test panel, open and at 45 degrees");
    p.add("washing", washing, "scales what the rain carries off; 1 on that panel, and near 0 in shelter");
    p.add("onset", onset, "scales how thick the inner product gets before the outer one starts");
    p.add("greening", greening, "the share of the surface on which the outer product can form");
  }

  bool takes_time() const override { return true; }

  void plan(Planner& planner) override {
    reaction = load_reaction(reaction_name.value_or(planner.base()),
                             [&](const std::string& name) { return planner.preset("reaction", name); });
    climate = &planner.climate();
    base = planner.base();
    // This refuses a category that the reaction has no figures for.
    reaction.first_year_loss_um(*climate, 0);
    matter = planner.releases(
        reaction.runoff.value_or(std::filesystem::path(reaction_name.value_or(planner.base())).stem()));
    inner = planner.over(std::nullopt, {reaction.inner}, "reaction");
    if (reaction.outer) outer = planner.over(inner, {*reaction.outer}, "reaction");
  }

  bool washes_base() const override { return true; }

  void record(Settings& parameters, double years) const override {
    const std::string prefix = fmt::format("metal.{}.", base);
    const Settings own = resolved_settings(reaction);
    for (const char* key : {"basis", "density", "runoff-law", "weathered", "inner", "outer"}) {
      if (own.contains(key)) parameters[prefix + key] = own.at(key);
    }
    parameters[prefix + "panel-loss"] = fmt::format("{:.4g}um", reaction.panel_loss_um(*climate, years));
  }

  /// How much of the metal that the products hold is in the outer one, at an age. It is a share of all past the onset,
  /// with the corner rounded, since crystals start here and there: a haze comes before the crust.
  [[gnu::always_inline]] Lanes outer_metal(const Lanes& held_um, const Lanes& onset_um, float outer_share,
                                           const Lanes& years) const {
    const Lanes corner_um = min(max(held_um - onset_um * 0.5F, 0), onset_um);
    const Lanes rounded_um = where_positive(corner_um, corner_um * (corner_um / onset_um) * 0.5F, 0);
    const Lanes past_um = rounded_um + max(held_um - 1.5F * onset_um, 0);
    Lanes formed = outer_share * past_um;
    // The inner product nears a limit, since the outer is made from it.
    if (reaction.inner_limit) {
      const Lanes room_um =
          max(static_cast<float>(reaction.inner_limit->micrometres / reaction.inner_expansion) - onset_um, 1);
      const Lanes kept_um = past_um - formed;
      formed = formed + std::min(1.0F, 4 * outer_share) * kept_um * kept_um / (kept_um + room_um);
    }
    return reaction.outer_lifetime ? formed * decay(years / static_cast<float>(reaction.outer_lifetime->years))
                                   : formed;
  }

  void observe(const Strata& strata) override {
    earlier_openness.resize(strata.barriers_um.empty() ? 0 : strata.site_count());
    for_each_site_run(earlier_openness.size(),
                      [&](const SiteRun& run) { run.write(strata.openness(run), earlier_openness); });
  }

  void apply(const Pass& pass) override {
    const Field& dampnesses = pass.field("dampness");
    const Field& washings = pass.field("washing");
    const Field& onsets = pass.field("onset");
    const Field& greenings = pass.field("greening");
    const auto inner_expansion = static_cast<float>(reaction.inner_expansion);
    const auto outer_expansion = static_cast<float>(reaction.outer_expansion);
    const float years = pass.stride.is_instant() ? 1 : pass.stride.years;
    const double age = pass.stride.age;
    const auto first_year_um = static_cast<float>(reaction.first_year_loss_um(*climate, age));
    const auto outer_share = static_cast<float>(
        reaction.outer_share.value_or(climate->green_share * std::min(1.0, climate->raininess(age))));
    const LossLaw law(reaction, *climate, age);
    Strata& strata = pass.strata;

    std::vector<float> washed_um(strata.site_count());
    std::vector<float> shed_um(reaction.sheds_after ? strata.site_count() : 0);
    for_each_site_run(strata.site_count(), [&](const SiteRun& run) {
      const Lanes reach = run.read(pass.where) *
                          (earlier_openness.empty() ? 1 : (run.read(earlier_openness) + strata.openness(run)) * 0.5F);
      if (!reach.any_positive()) return;
      const Lanes in_outer = outer ? run.read(strata.thickness_um[*outer]) / outer_expansion : 0;
      const LossLaw::Sites sites{.first_year_um = first_year_um * reach * run.read(dampnesses),
                                 .washing = run.read(washings),
                                 .reach = reach,
                                 .held_um = run.read(strata.thickness_um[inner]) / inner_expansion + in_outer,
                                 .loss_um = run.read(strata.loss_um),
                                 .washed_um = run.read(strata.washed_um)};
      const auto [own_age, lost, kept, shed] = law.stride(sites, years);
      const Lanes washed = max(lost - kept - shed, 0);
      run.write(sites.loss_um + lost, strata.loss_um);
      run.write(sites.washed_um + washed, strata.washed_um);
      run.write(washed, washed_um);
      if (!shed_um.empty()) run.write(shed, shed_um);
      Lanes to_outer;
      if (outer) {
        const Lanes onset_um = static_cast<float>(reaction.onset.micrometres) / inner_expansion * run.read(onsets);
        to_outer = outer_metal(sites.held_um + kept, onset_um, outer_share, own_age + years) -
                   outer_metal(sites.held_um, onset_um, outer_share, own_age);
        to_outer = where_positive(to_outer, to_outer * run.read(greenings), to_outer);
        to_outer = where_positive(lost, min(max(to_outer, 0 - in_outer), kept), 0);
        std::vector<float>& outer_um = strata.thickness_um[*outer];
        run.write(max(run.read(outer_um) + to_outer * outer_expansion, 0), outer_um);
      }
      strata.add(inner, run, (kept - to_outer) * inner_expansion);
    });
    pass.water.release(matter, pass.region, std::move(washed_um));
    if (!shed_um.empty()) pass.water.release(matter + "-scale", pass.region, std::move(shed_um));
  }
};

}  // namespace

std::unique_ptr<Operator> make_corrode() {
  return std::make_unique<Corrode>();
}

}  // namespace patina
