#include "history.h"

#include <cmath>
#include <utility>

namespace patina {
namespace {

/// Three weeks, three and six months, a year, and from there two rungs for each doubling: 18 reach 128 years.
double next_rung(double after) {
  for (const double early : {0.0625, 0.25, 0.5}) {
    if (early > after) return early;
  }
  int rung = 0;
  while (std::exp2(rung / 2.0) <= after) ++rung;
  return std::exp2(rung / 2.0);
}

/// What a repeated event leaves is young again, so a short ladder starts from it: after 3, 12 and 48 years.
double next_rung_since(std::optional<double> event, double after) {
  for (const double wait : {3, 12, 48}) {
    if (event && *event + wait > after) return *event + wait;
  }
  return INFINITY;
}

/// The ends of the spans. Every span is applied at every stop, so where ends crowd between two rungs only a few are
/// stops, or the cost would go with the square of their count. The other spans start or end within an interval.
std::vector<double> span_stops_of(std::span<StepRunner* const> runners) {
  constexpr std::size_t most_a_rung = 4;
  std::map<double, std::set<double>> by_rung;
  for (const StepRunner* runner : runners) {
    for (const Step& step : runner->steps()) {
      const AgeRange span = step.span().value_or(AgeRange{});
      for (const double age : {span.from, span.to}) {
        if (age > 0 && std::isfinite(age)) by_rung[next_rung(age)].insert(age);
      }
    }
  }
  std::vector<double> stops;
  for (const auto& entry : by_rung) {
    const std::vector<double> ends(entry.second.begin(), entry.second.end());
    const std::size_t count = std::min(ends.size(), most_a_rung);
    for (std::size_t i = 1; i <= count; ++i) stops.push_back(ends[i * ends.size() / count - 1]);
  }
  return stops;
}

}  // namespace

History::History(std::vector<StepRunner*> runners, Water& water, Start start, std::span<const double> climate_stops)
    : runners_(std::move(runners)),
      water_(water),
      start_(std::move(start)),
      has_ladder_(std::ranges::any_of(runners_, &StepRunner::needs_ladder)),
      stops_(span_stops_of(runners_)) {
  stops_.insert(stops_.end(), climate_stops.begin(), climate_stops.end());
  std::ranges::sort(stops_);
}

History::State History::at(double years, bool keeps_state) {
  const auto advance_to = [](double age) {
    return [age](StepRunner& runner, Strata& strata) { runner.advance(strata, age); };
  };
  if (!state_ || years < interval_.from) restart();
  while (interval_.to <= years) {
    run(state_.value(), advance_to(interval_.to));
    begin_interval(interval_.to, interval_.from);
  }
  State result = keeps_state ? state_.value() : std::exchange(state_, std::nullopt).value();
  run(result, advance_to(years));
  run(result, [&](StepRunner& runner, Strata& strata) { runner.finish(strata, years); });
  return result;
}

void History::restart() {
  run(state_.emplace(start_.state()),
      [&](StepRunner& runner, Strata& strata) { runner.prepare(strata, start_.years); });
  begin_interval(start_.years, start_.is_new ? -1 : start_.years);
}

void History::begin_interval(double years, double events_after) {
  State& state = state_.value();
  run(state, [&](StepRunner& runner, Strata& strata) { runner.happen(strata, years, events_after); });
  interval_ = {years, next_stop(years)};
  for (std::size_t i = 0; i < runners_.size(); ++i) runners_[i]->begin_interval(state.regions[i], interval_);
}

double History::next_stop(double after) const {
  double next = has_ladder_ ? next_rung(after) : INFINITY;
  if (const auto stop = std::ranges::upper_bound(stops_, after); stop != stops_.end()) {
    next = std::min(next, *stop);
  }
  for (const StepRunner* runner : runners_) {
    for (const Step& step : runner->steps()) {
      next = std::min(next, step.next_event(after).value_or(next));
      if (has_ladder_ && step.options.every) next = std::min(next, next_rung_since(step.last_event(after), after));
    }
  }
  return next;
}

void History::run(State& state, const std::function<void(StepRunner&, Strata&)>& act) {
  for (std::size_t i = 0; i < runners_.size(); ++i) act(*runners_[i], state.regions[i]);
  water_.flow(state.budgets);
}

}  // namespace patina
