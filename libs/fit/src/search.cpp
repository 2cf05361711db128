#include "search.h"

#include "patina/studio/grown_maps.h"
#include "unknowns.h"

namespace patina {
namespace {

constexpr std::size_t fit_budget_bytes = std::size_t{1} << 27;

/// Samples looks of a job's recipe. A change of colour grows nothing, and an older age grows on from the last.
class Sampler {
 public:
  Sampler(const SurfaceMap& working, const Target& target, Journal& journal)
      : working_(working), target_(target), journal_(journal), grown_(working, fit_budget_bytes) {}

  ColourSample at(const FitJob& job, const Guess& guess) {
    journal_.throw_if_cancelled();
    const std::pair key(job.growth.look, guess.parameters);
    if (!growth_ || key != grown_with_)
      growth_.emplace(growth_with(job, guess.parameters), working_.header, nullptr, unheard_);
    grown_with_ = key;
    return target_.sample(grown_.at(*growth_, guess.years, journal_));
  }

 private:
  const SurfaceMap& working_;
  const Target& target_;
  Journal& journal_;
  Journal unheard_;  ///< a growth's notices would be the same each time
  GrownMaps grown_;
  std::optional<Growth> growth_;
  std::pair<Look, Settings> grown_with_;
};

/// The parameters that give a colour to what has the asset's own material: its coat, or else its base.
std::set<std::string> own_paint_parameters(const FitJob& job, const SurfaceHeader& surface) {
  Journal unheard;
  const auto own_looks = [&](const Settings& parameters) {
    ThicknessHeader header = Growth(growth_with(job, parameters), surface, nullptr, unheard).header_at(0);
    std::vector<std::string> looks;
    for (const Stack& stack : header.stacks) {
      const std::string& shown = stack.look_layer.empty() ? stack.base : stack.look_layer;
      looks.push_back(stack.keeps_look && !shown.empty() ? shown + header.materials[shown] : "");
    }
    return looks;
  };
  const std::vector<std::string> usual = own_looks({});
  const Settings held = held_parameters(job);
  std::set<std::string> names;
  if (std::ranges::all_of(usual, &std::string::empty)) return names;
  for (const RecipeParameter& parameter : Growth(job.growth, surface, nullptr, unheard).parameters()) {
    const bool is_colour = parameter.type == ParameterType::colour || parameter.type == ParameterType::material;
    if (is_colour && !held.contains(parameter.name) && own_looks({{parameter.name, "#7f5f9f"}}) != usual)
      names.insert(parameter.name);
  }
  return names;
}

}  // namespace

GrowthOptions growth_with(const FitJob& job, const Settings& parameters) {
  GrowthOptions options = job.growth;
  for (const auto& [name, value] : parameters) options.settings.push_back(fmt::format("{}={}", name, value));
  return options;
}

Fitted search(const FitJob& job, const SurfaceMap& working, const Target& target, Journal& journal) {
  const std::set<std::string> paints = own_paint_parameters(job, working.header);
  FitJob repainted = job;
  if (!paints.empty()) repainted.growth.look = Look::replace;
  Journal unheard;
  const Unknowns unknowns(job, Growth(repainted.growth, working.header, nullptr, unheard), journal);
  Sampler sampler(working, target, journal);
  const std::vector<float> wanted = signature(target.reference);
  SquaresProblem problem = unknowns.problem();
  problem.can_be_exact = target.is_grown;
  problem.progress = [&](double share) { journal.progress("fitting", share); };
  problem.residuals = [&](SearchPoint& point) {
    std::vector<float> residuals = signature(sampler.at(repainted, unknowns.guess_at(point)));
    std::ranges::transform(residuals, wanted, residuals.begin(), std::minus());
    return residuals;
  };

  // A paint may be of any colour, so it starts from the reference's.
  if (target.typical_colour) unknowns.give_paints(problem.usual, paints, *target.typical_colour);
  std::vector<SearchPoint> starts = unknowns.at_rising_ages(problem.usual, target.is_grown ? 12 : 7);
  std::vector<double> sums;
  sums.reserve(starts.size());
  for (SearchPoint& start : starts) sums.push_back(sum_of_squares(problem.residuals(start)));
  SearchPoint start = starts[std::ranges::min_element(sums) - sums.begin()];
  const Closeness before = closeness(target.reference, sampler.at(job, {unknowns.guess_at(start).years, {}}));
  SearchPoint best = minimise_squares(problem, start);
  journal.progress("fitting", 1);

  const Guess guess = unknowns.guess_at(best);
  Fitted fitted{guess.years, guess.parameters, before, closeness(target.reference, sampler.at(repainted, guess))};
  if (paints.empty()) return fitted;
  for (const std::string& name : paints) fitted.other_paint.insert(fitted.parameters.extract(name));
  fitted.in_other_paint = fitted.after;
  fitted.after = closeness(target.reference, sampler.at(job, {fitted.years, fitted.parameters}));
  return fitted;
}

}  // namespace patina
