#include "expression/builtins.h"
#include "patina/core/presets.h"
#include "reaction.h"

namespace patina {
namespace {

/// A constant, unless the climate changes it.
NodeId add_by_age(const Call& call, const std::string& key, bool changes, const std::function<double(double)>& at) {
  if (!changes) return call.graph.constant(at(0));
  const auto prepare = [at](Region& /*region*/) {
    return [at](const Block& block) { std::fill_n(block.out, block_size, at(block.moment.years)); };
  };
  return call.graph.add({.key = key, .prepare = prepare, .varies = true});
}

Builtin climate_builtin(const std::string& name, Trend Climate::*figure, const std::string& help) {
  return {name, "", help, [name, figure](const Call& call) {
            const Trend& trend = call.scope.climate.*figure;
            return add_by_age(call, name, trend.changes(), [&trend](double age) { return trend.at(age); });
          }};
}

NodeId add_raininess(const Call& call) {
  const Climate& climate = call.scope.climate;
  return add_by_age(call, "raininess", climate.rainfall_mm.changes(),
                    [&climate](double age) { return climate.raininess(age); });
}

NodeId add_age(const Call& call) {
  return add_by_age(call, "age", true, [](double age) { return age; });
}

NodeId add_first_year_loss(const Call& call) {
  const Reaction reaction = load_reaction(call.text, [&](const std::string& name) {
    return call.scope.inputs.read("reaction", find_preset("reaction", name));
  });
  const Climate& climate = call.scope.climate;
  return add_by_age(call, "first year of " + call.text, !climate.changing_ages().empty(),
                    [reaction, &climate](double age) { return reaction.first_year_loss_um(climate, age); });
}

}  // namespace

std::vector<Builtin> climate_builtins() {
  return {
      {"age", "", "in years", add_age},
      climate_builtin("temperature", &Climate::temperature_c, "the climate's mean, in degrees Celsius"),
      climate_builtin("humidity", &Climate::humidity_percent, "the climate's relative humidity, in per cent"),
      climate_builtin("rainfall", &Climate::rainfall_mm, "the climate's, in mm a year"),
      {"raininess", "", "how long the climate's rain keeps things wet: 0 with none, 1 with 700 mm a year, at most 1.4",
       add_raininess},
      climate_builtin("so2", &Climate::so2, "the climate's sulphur dioxide, in mg/m² a day"),
      climate_builtin("chloride", &Climate::chloride, "the climate's chloride ions, in mg/m² a day"),
      {"sunlight", "", "the share of the sun that the climate lets in: 1 outdoors",
       [](const Call& call) { return call.graph.constant(call.scope.climate.sunlight); }},
      climate_builtin("rain_ph", &Climate::rain_ph, "the acidity of the climate's rain"),
      {"first_year_loss", "'metal'", "the micrometres that a standard panel of that metal loses in its first year here",
       add_first_year_loss},
  };
}

}  // namespace patina
