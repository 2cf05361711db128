#include "material_list.h"
#include "operator.h"
#include "reaction.h"

namespace patina {
namespace {

struct Recede : Operator {
  std::optional<std::string> coat_name;
  std::optional<std::string> materials;
  Formula first_year{"0"};
  double power = 1;
  std::optional<Age> straight_after;
  Formula steady{"0"};
  Thickness keeps;
  bool counts_others = false;
  std::optional<std::string> matter;
  std::optional<LayerId> coat;
  std::string subject;
  std::map<std::string, double> constants;
  std::vector<float> earlier_loss_um;

  void declare(Parameters& p) override {
    p.add("layer", coat_name, "a coat that is thinned, between its holes, in place of the base");
    p.add("materials", materials, "or the top coat of these materials, if there is one").shown_as("A,B,...");
    p.add("first-year", first_year, "after t years it has lost this many micrometres, times t to the power");
    p.add("power", power, "that power").range(0.1, 3);
    p.add("straight-after", straight_after, "the time after which that loss goes on in a straight line")
        .range(0.1, 1e4);
    p.add("steady", steady, "and this many micrometres more in each year");
    p.add("keeps", keeps, "the coat gets no thinner than this").range(0, max_thickness_um);
    p.add("counts-others", counts_others, "what earlier steps take from the base in the same years counts towards it");
    p.add("matter", matter, "what the loss is called in the water, for settle; without it, it is carried nowhere");
  }

  bool takes_time() const override { return true; }

  void plan(Planner& planner) override {
    if (coat_name) coat = planner.existing(*coat_name);
    if (coat && materials) fail("give a layer or materials, but not both");
    if (materials) planner.lists_materials("materials", *materials);
    if ((coat || materials) && counts_others) fail("counts-others is for the base, and not for a layer");
    if (matter) matter = planner.releases(*matter);
    subject = coat_name.value_or(planner.base());
  }

  LossCurve curve() const {
    constexpr double never = 1e9;
    return LossCurve(static_cast<float>(power), static_cast<float>(straight_after ? straight_after->years : never));
  }

  void learn_constant(const std::string& key, double value) override { constants[key] = value; }

  void record(Settings& parameters, double years) const override {
    if (materials || !constants.contains("first-year") || !constants.contains("steady")) return;
    const double loss_um =
        constants.at("first-year") * curve().loss(static_cast<float>(years)) + constants.at("steady") * years;
    if (loss_um > 0) parameters[fmt::format("recede.{}.panel-loss", subject)] = fmt::format("{:.4g}um", loss_um);
  }

  void observe(const Strata& strata) override {
    if (counts_others) earlier_loss_um = strata.loss_um;
  }

  std::optional<LayerId> coat_in(const Strata& strata) const {
    if (!materials) return coat;
    const MaterialList wanted(*materials);
    const auto top = std::find_if(strata.order.rbegin(), strata.order.rend(),
                                  [&](LayerId layer) { return wanted.has(strata.materials[layer]); });
    return top == strata.order.rend() ? std::nullopt : std::optional(*top);
  }

  void apply(const Pass& pass) override {
    const std::optional<LayerId> thinned = coat_in(pass.strata);
    if (materials && !thinned) return;
    const Field& first_years = pass.field("first-year");
    const Field& steadies = pass.field("steady");
    const Stride& stride = pass.stride;
    const float years = stride.is_instant() ? 1 : stride.years;
    const float from = stride.dose() > 0 ? stride.from * years / stride.dose() : 0;
    const float rise = curve().loss(from + years) - curve().loss(from);
    Strata& strata = pass.strata;
    std::vector<float> taken_um(matter ? strata.site_count() : 0);
    pass.for_each_site([&](std::size_t site, float where) {
      float depth_um = where * (first_years[site] * rise + steadies[site] * years);
      if (thinned) {
        float& thickness_um = strata.thickness_um[*thinned][site];
        const float whole = strata.remaining[*thinned].empty() ? 1 : strata.remaining[*thinned][site];
        depth_um = std::clamp(thickness_um - whole * static_cast<float>(keeps.micrometres), 0.0F, depth_um * whole);
        thickness_um -= depth_um;
      } else {
        if (counts_others) depth_um = std::max(0.0F, depth_um - (strata.loss_um[site] - earlier_loss_um[site]));
        strata.loss_um[site] += depth_um;
      }
      if (matter) taken_um[site] = depth_um;
    });
    if (matter) pass.water.release(*matter, pass.region, std::move(taken_um));
  }
};

}  // namespace

std::unique_ptr<Operator> make_recede() {
  return std::make_unique<Recede>();
}

}  // namespace patina
