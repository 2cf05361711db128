#include "history.h"

namespace patina {
namespace {

std::vector<NodeId> roots_of(std::span<const Step> steps) {
  std::vector<NodeId> roots;
  for (const Step& step : steps) {
    for (const auto& field : step.fields) roots.push_back(field.second);
  }
  return roots;
}

/// Three weeks, and from there two rungs for each doubling: 18 reach 25 years, and 36 the greatest age.
double next_rung(double after) {
  int rung = -8;
  while (std::exp2(rung / 2.0) <= after) ++rung;
  return std::exp2(rung / 2.0);
}

Stride stride_within(const AgeRange& span, double from, double to) {
  const bool has_end = !std::isinf(span.to);
  const auto progress = [&](double years) {
    return static_cast<float>((years - span.from) / (has_end ? span.to - span.from : 1));
  };
  return {progress(from), progress(to), std::max(static_cast<float>(to - from), 1e-20F), has_end};
}

}  // namespace

History::History(std::span<Step> steps, const ExpressionGraph& graph, Region& region, Start start, Journal& journal)
    : steps_(steps),
      graph_(graph),
      region_(region),
      start_(std::move(start)),
      interpreter_(graph, roots_of(steps), region),
      grains_(steps.size()),
      interval_fields_(steps.size()) {
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    if (step.is_timed()) first_timed_ = i;
    const auto varies = [&](const auto& field) { return graph[field.second].varies; };
    if (step.span() && (step.op->is_iterative() || std::ranges::any_of(step.fields, varies))) has_ladder_ = true;
    if (step.grain_m > 0 && step.grain_m < region.texel_m()) {
      journal.warn(fmt::format(
          "{}: the grain is too fine for the map: it is {:.3g} mm, and a texel {:.3g} mm; make it larger, or bake at a "
          "higher resolution",
          step.text.place_of("grain").origin, step.grain_m * 1e3, region.texel_m() * 1e3));
    }
  }
}

Strata History::at(double years) {
  if (!state_ || years < state_years_) restart();
  Strata& state = state_.value();
  while (next_years_ <= years) {
    advance(state, next_years_);
    begin_interval(next_years_, state_years_);
  }

  Strata result = state;
  if (years > state_years_) advance(result, years);
  for (std::size_t i = first_timed_; i < steps_.size(); ++i) {
    if (!steps_[i].is_timed()) apply(i, fields_of(i, {&result, years}), {}, result);
  }
  return result;
}

void History::restart() {
  Strata& state = state_.emplace(start_.strata());
  for (std::size_t i = 0; i < first_timed_; ++i) apply(i, fields_of(i, {&state, start_.years}), {}, state);
  begin_interval(start_.years, start_.is_new ? -1 : start_.years);
}

void History::begin_interval(double years, double events_after) {
  Strata& state = state_.value();
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (steps_[i].next_event(events_after) == years) apply(i, fields_of(i, {&state, years}), {}, state);
  }
  state_years_ = years;
  next_years_ = next_stop(years);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const std::optional<AgeRange> span = steps_[i].span();
    const bool is_active = span && span->from <= years && years < span->to;
    interval_fields_[i] = is_active ? fields_of(i, {&state, (years + next_years_) / 2}) : StepFields{};
  }
}

double History::next_stop(double after) const {
  double next = has_ladder_ ? next_rung(after) : INFINITY;
  for (const Step& step : steps_) {
    const AgeRange span = step.span().value_or(AgeRange{});
    for (const double age : {span.from, span.to, step.next_event(after).value_or(0)}) {
      if (age > after) next = std::min(next, age);
    }
  }
  return next;
}

void History::advance(Strata& strata, double years) {
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const std::optional<AgeRange> span = steps_[i].span();
    if (!span || interval_fields_[i].empty()) continue;
    apply(i, interval_fields_[i], stride_within(*span, state_years_, years), strata);
  }
}

History::StepFields History::fields_of(std::size_t step, const Moment& moment) {
  steps_[step].op->observe(*moment.strata);
  StepFields fields;
  for (const auto& [name, node] : steps_[step].fields) fields[name] = interpreter_.values(node, moment);
  if (steps_[step].grain_m > 0) {
    const Grains& grains = grains_of(step);
    const std::vector<float> means = grains.means(*fields["where"]);
    auto where = std::make_shared<std::vector<float>>(region_.size());
    parallel_for(where->size(), [&](std::size_t site) { (*where)[site] = means[grains.of_site(site)]; });
    fields["where"] = where;
  }
  return fields;
}

void History::apply(std::size_t step, const StepFields& fields, const Stride& stride, Strata& strata) {
  Pass pass{
      strata, region_, stride, *fields.at("where"), {}, false, [&]() -> const Grains& { return grains_of(step); }};
  for (const auto& [name, node] : steps_[step].fields) {
    pass.fields[name] = *fields.at(name);
    pass.fields_vary = pass.fields_vary || (name != "where" && graph_[node].varies);
  }
  steps_[step].text.op.blame([&] { steps_[step].op->apply(pass); });
}

const Grains& History::grains_of(std::size_t step) {
  std::optional<Grains>& grains = grains_[step];
  return grains ? *grains : grains.emplace(region_, steps_[step].grain_m, steps_[step].key);
}

}  // namespace patina
