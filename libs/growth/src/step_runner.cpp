#include "step_runner.h"

#include <cmath>

#include "patina/maps/rounding.h"

namespace patina {
namespace {

std::vector<NodeId> roots_of(std::span<const Step> steps) {
  std::vector<NodeId> roots;
  for (const Step& step : steps) {
    for (const auto& field : step.fields) roots.push_back(field.second);
  }
  return roots;
}

Stride stride_within(const AgeRange& span, double from, double to) {
  const bool has_end = !std::isinf(span.to);
  const auto progress = [&](double years) {
    return static_cast<float>((years - span.from) / (has_end ? span.to - span.from : 1));
  };
  return {progress(from), progress(to), std::max(static_cast<float>(to - from), 1e-20F), has_end, (from + to) / 2};
}

/// Strides through time leave noise in the last digits, which would double the time that a map takes to write.
void keep_significant_digits(Strata& strata) {
  std::vector<std::span<float>> channels{strata.loss_um, strata.washed_um, strata.polish};
  channels.insert(channels.end(), strata.thickness_um.begin(), strata.thickness_um.end());
  channels.insert(channels.end(), strata.doses.begin(), strata.doses.end());
  const auto round = [&](std::size_t channel) {
    for (float& value : channels[channel]) value = with_leading_bits(value, compact_bits);
  };
  parallel_for(channels.size(), round, 1);
}

}  // namespace

StepRunner::StepRunner(std::span<Step> steps, const ExpressionGraph& graph, Region& region, const RegionMarks& marks,
                       Water& water, Journal& journal)
    : steps_(steps),
      graph_(graph),
      region_(region),
      marks_(marks),
      water_(water),
      interpreter_(graph, roots_of(steps), region),
      step_cells_(steps.size()) {
  for (std::size_t i = steps.size(); i-- > 0;) {
    const Step& step = steps[i];
    if (step.is_timed()) first_timed_ = i;
    const auto varies = [&](const auto& field) { return graph[field.second].varies; };
    if (step.span() && (step.op->is_iterative() || std::ranges::any_of(step.fields, varies))) needs_ladder_ = true;
    if (step.cell_m > 0 && step.cell_m < region.texel_m()) {
      journal.warn(
          fmt::format("{}: the granularity is too fine for the map: it is {:.3g} mm, and a texel {:.3g} mm; make it "
                      "larger, or bake at a "
                      "higher resolution",
                      step.text.place_of("granularity").origin, step.cell_m * 1e3, region.texel_m() * 1e3));
    }
  }
}

void StepRunner::prepare(Strata& strata, double years) {
  marks_.restore(strata);
  for (std::size_t i = 0; i < first_timed_; ++i) apply_at_once(i, strata, years);
}

void StepRunner::happen(Strata& strata, double years, double after) {
  const auto is_due = [&](const Step& step) { return step.next_event(after) == years; };
  const bool is_renewal =
      std::ranges::any_of(steps_, [&](const Step& step) { return step.op->renews() && is_due(step); });
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!is_due(steps_[i]) || (is_renewal && steps_[i].options.afresh)) continue;
    steps_[i].op->renews() ? renew(i, strata, years) : apply_at_once(i, strata, years);
  }
}

/// The coats go back on as far as they were taken off.
void StepRunner::renew(std::size_t renewal, Strata& strata, double years) {
  const StepFields stripping = fields_of(renewal, {&strata, &marks_, years});
  apply(renewal, stripping, {.age = years}, strata);
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (!steps_[i].options.afresh || steps_[i].span() || steps_[i].op->renews()) continue;
    StepFields fields = fields_of(i, {&strata, &marks_, years});
    std::vector<float> where(region_.size());
    parallel_for(where.size(), [&, &own = fields["where"], &stripped = stripping.at("where")](std::size_t site) {
      where[site] = own[site] * std::min(stripped[site], 1.0F);
    });
    fields["where"] = Field(std::move(where));
    apply(i, fields, {.age = years}, strata);
  }
}

AgeRange StepRunner::span_at(std::size_t step, double years) const {
  const std::optional<AgeRange> span = steps_[step].span();
  if (!span || !steps_[step].options.afresh) return span.value_or(AgeRange{});
  std::optional<double> renewed;
  for (const Step& other : steps_) {
    if (other.op->renews()) renewed = std::max(renewed, other.last_event(years));
  }
  return renewed ? AgeRange{*renewed, *renewed + span->to - span->from} : *span;
}

void StepRunner::begin_interval(const Strata& strata, const AgeRange& interval) {
  active_.clear();
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    const AgeRange span = span_at(i, interval.from);
    const double from = std::max(span.from, interval.from);
    const double to = std::min(span.to, interval.to);
    if (from < to) active_.push_back({i, span, from, fields_of(i, {&strata, &marks_, (from + to) / 2})});
  }
  std::ranges::stable_sort(active_, {}, [&](const ActiveSpan& active) {
    return std::pair(!steps_[active.step].op->goes_first(), active.from);
  });
}

void StepRunner::advance(Strata& strata, double years) {
  for (const ActiveSpan& active : active_) {
    const double to = std::min(years, active.span.to);
    if (to <= active.from) continue;
    StepFields fields = active.fields;
    // Marks can double within a stride, so what reads them takes the mean of before and after.
    for (const auto& [name, node] : steps_[active.step].fields) {
      if (!graph_[node].follows_marks) continue;
      const Field before = fields[name];
      const Field after = interpreter_.values(node, {&strata, &marks_, to});
      std::vector<float> mean(region_.size());
      for_each_site_run(mean.size(),
                        [&](const SiteRun& run) { run.write((run.read(before) + run.read(after)) * 0.5F, mean); });
      fields[name] = Field(std::move(mean));
    }
    apply(active.step, fields, stride_within(active.span, active.from, to), strata);
  }
}

void StepRunner::finish(Strata& strata, double years) {
  // Before the finishing steps, so that those give the same in a command of their own.
  if (!active_.empty()) keep_significant_digits(strata);
  for (std::size_t i = first_timed_; i < steps_.size(); ++i) {
    if (!steps_[i].is_timed()) apply_at_once(i, strata, years);
  }
}

StepRunner::StepFields StepRunner::fields_of(std::size_t step, const Moment& moment) {
  steps_[step].op->observe(*moment.strata);
  StepFields fields;
  for (const auto& [name, node] : steps_[step].fields) fields[name] = interpreter_.values(node, moment);
  if (steps_[step].cell_m > 0) {
    const StepCells& cells = cells_of(step);
    const std::vector<float> means = cells.means(fields["where"]);
    std::vector<float> where(region_.size());
    parallel_for(where.size(), [&](std::size_t site) { where[site] = means[cells.of_site(site)]; });
    fields["where"] = Field(std::move(where));
  }
  return fields;
}

void StepRunner::apply_at_once(std::size_t step, Strata& strata, double years) {
  apply(step, fields_of(step, {&strata, &marks_, years}), {.age = years}, strata);
}

void StepRunner::apply(std::size_t step, const StepFields& fields, const Stride& stride, Strata& strata) {
  const auto cells = [&]() -> const StepCells& { return cells_of(step); };
  Pass pass{strata, region_, marks_, water_, stride, fields.at("where"), fields, false, cells};
  for (const auto& [name, node] : steps_[step].fields) {
    pass.fields_vary = pass.fields_vary || (name != "where" && graph_[node].varies);
  }
  steps_[step].text.op.blame([&] { steps_[step].op->apply(pass); });
}

const StepCells& StepRunner::cells_of(std::size_t step) {
  std::optional<StepCells>& cells = step_cells_[step];
  return cells ? *cells : cells.emplace(region_, steps_[step].cell_m, steps_[step].key);
}

}  // namespace patina
