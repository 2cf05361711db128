#pragma once

#include "expression/interpreter.h"
#include "step.h"

namespace patina {

/// Applies one region's steps to its layers.
///
/// Steps with no time of their own prepare the surface if they come before all that have one, and otherwise finish it:
/// they are applied to each result and never feed back.
class StepRunner {
 public:
  /// All must outlive it.
  StepRunner(std::span<Step> steps, const ExpressionGraph& graph, Region& region, const RegionMarks& marks,
             Water& water, Journal& journal);

  std::span<const Step> steps() const { return steps_; }
  /// Whether some span is iterative, or reads the age or the layers.
  bool needs_ladder() const { return needs_ladder_; }

  void prepare(Strata& strata, double years);
  /// Applies the events that are at `years`, and past `after`.
  void happen(Strata& strata, double years, double after);
  /// Takes the spans' expressions from these layers, and holds them still for the interval.
  void begin_interval(const Strata& strata, const AgeRange& interval);
  /// From the interval's start to an age within it.
  void advance(Strata& strata, double years);
  void finish(Strata& strata, double years);

 private:
  using StepFields = std::map<std::string, Field>;

  /// A span's part of the interval.
  struct ActiveSpan {
    std::size_t step;
    AgeRange span;
    double from;
    StepFields fields;
  };

  StepFields fields_of(std::size_t step, const Moment& moment);
  /// A span that is `afresh` starts at the last renewal.
  AgeRange span_at(std::size_t step, double years) const;
  void renew(std::size_t renewal, Strata& strata, double years);
  void apply_at_once(std::size_t step, Strata& strata, double years);
  void apply(std::size_t step, const StepFields& fields, const Stride& stride, Strata& strata);
  const StepCells& cells_of(std::size_t step);

  std::span<Step> steps_;
  const ExpressionGraph& graph_;
  Region& region_;
  const RegionMarks& marks_;
  Water& water_;
  Interpreter interpreter_;
  std::size_t first_timed_ = 0;  ///< 0 if none is
  bool needs_ladder_ = false;
  std::vector<std::optional<StepCells>> step_cells_;
  std::vector<ActiveSpan> active_;
};

}  // namespace patina
